import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, ROOT, runCommand, test } from "./fixtures.js";

const readExample = (name) => readFileSync(path.join(ROOT, "examples", name));

test("a pasted pond shows its bridge and the judge's output", async ({ view, page }) => {
  await view.start();
  await view.pasteText(readExample("silver-pond.txt").toString());
  const { added, jumps, routes, placements } = runCommand("leapers bridge examples/silver-pond.txt");
  await expect(view.answer).toContainText(new RegExp(`^${added} added pads? and ${jumps} moves`));
  await expect(page.locator("#contest-output")).toHaveText(`${added}\n${jumps}\n${routes}`);
  await expect(page.locator("#key-pad")).toBeVisible();
  await page.getByLabel("Problem").selectOption("gold-pond");
  await expect(page.locator("#contest-output")).toHaveText(`${added}\n${placements}`);
});

test("a saved contest input opens from the command, case by case", async ({ view, page }, testInfo) => {
  mkdirSync(testInfo.outputDir, { recursive: true });
  writeFileSync(testInfo.outputPath("input.txt"), "2\n8\n0 0\n7 0\n100\n0 0\n30 50\n");
  await view.start(testInfo.outputPath("input.txt"));
  await expect(page.getByLabel("Problem")).toHaveValue("poj-1915");
  await expect(view.answer).toHaveText("5 moves from 0,0 to 7,0");
  await page.getByLabel("Case").fill("2");
  await page.keyboard.press("Enter");
  await expect(page.locator("#contest-output")).toHaveText("28");
  expect(runCommand(await page.locator("#command").textContent()).jumps).toBe(28);
});

test("a dropped image opens with its piece and endpoints", async ({ view, page }) => {
  await view.start();
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "maze.pbm"));
      return transfer;
    },
    Array.from(readExample("maze.pbm")),
  );
  await view.canvas.dispatchEvent("drop", { dataTransfer });
  await expect(view.answer).toContainText(`${runCommand("leapers path examples/maze.pbm").jumps} moves`);
});

test("a map without a piece is not searched with the default knight", async ({ view }) => {
  await view.start();
  await view.openFiles({ "map.txt": "S#G\n.#.\n...\n" });
  await expect(view.answer).toHaveText("6 moves from 0,0 to 0,2");
  await expect(view.message).toContainText("4-way");
  await view.openFiles({ "costs.csv": "1,1,1\n2.5,1,1\n1,1,1\n" }, "costs");
  await expect(view.answer).toHaveText("Cost 7.5, in 6 moves, from 0,0 to 0,2");
});

test("a ROS map reads only an image that is opened with it", async ({ view, page }) => {
  await view.start();
  const yaml = "image: examples/maze.pbm\nfree_thresh: 0.2\noccupied_thresh: 0.65\n";
  await view.openFiles({ "map.yaml": yaml });
  await expect(page.locator("#open-error")).toContainText("select both");
  await view.click("Cancel");
  await view.openFiles({ "map.yaml": yaml, "maze.pbm": "P1 3 1 0 0 0\n" });
  await expect(view.answer).toHaveText("Length 2, in 2 moves, from 0,0 to 0,2");
});

test("bad input keeps the board, and its text stays text", async ({ view, page }) => {
  await view.start();
  const name = "<img src=x>.txt";
  await view.openFiles({ [name]: "S.#\n..\n" });
  await expect(page.locator("#open-error")).toContainText(`${name}, line 2`);
  await view.click("Cancel");
  await view.openFiles({ "large.pbm": "P4 30000 30000\n" });
  await expect(page.locator("#open-error")).toContainText("past the limit of 67108864 squares");
  await expect(page.locator("img")).toHaveCount(0);
  await expect(view.answer).toHaveText("6 moves from a1 to h8");
});

test("the command quotes a file's name", async ({ view, page }, testInfo) => {
  await view.start();
  const [name, content] = ["-it's $(a) map.txt", "S#G\n...\n"];
  await view.openFiles({ [name]: content });
  await expect(view.answer).toHaveText("4 moves from 0,0 to 0,2");
  mkdirSync(testInfo.outputDir, { recursive: true });
  writeFileSync(testInfo.outputPath(name), content);
  expect(runCommand(await page.locator("#command").textContent(), testInfo.outputDir).jumps).toBe(4);
});

test("the saved files and the copied command give the page's answer", async ({ view, page, context }, testInfo) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await view.start("4x6", "--piece", "king", "--lengths", "2,3", "--walk", "--wrap", "rows", "--to", "0,5");
  await view.paint("Wall", [0, 2], [2, 2]);
  await view.paint("Water", [1, 4]);
  await view.paint("Cost", [3, 2]);
  await expect(page.locator("#command-hint")).toContainText("Save board.txt and costs.csv first");
  await view.download("Save board", testInfo.outputDir);
  await view.download("Save costs", testInfo.outputDir);
  const picture = await view.download("Save picture", testInfo.outputDir);
  expect(readFileSync(picture).subarray(1, 4).toString()).toBe("PNG");
  await view.click("Copy command");
  await expect(view.message).toContainText("copied");
  const { cost, jumps } = runCommand(await page.evaluate(() => navigator.clipboard.readText()), testInfo.outputDir);
  expect(cost).toBe(20);
  await expect(view.answer).toHaveText(`Cost ${cost}, in ${jumps} moves, from 0,0 to 0,5`);
});
