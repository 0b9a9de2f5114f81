import { expect, test } from "./fixtures.js";

const [OPEN, FRONTIER] = ["fbfaf5", "ffb9e0"];

test("a small board replays square by square, forwards and backwards", async ({ view, page }) => {
  await view.start();
  const [queue, narration] = [page.locator("#queue li"), page.locator("#narration")];
  await view.click("Step");
  await expect(narration).toContainText("This is breadth-first search");
  await expect(queue).toHaveText(["a10"]);
  await view.click("Step");
  await expect(narration).toContainText("a1 leaves the queue, at distance 0. Its moves reach 2 new squares");
  await expect(queue).toHaveText(["b31", "c21"]);
  await expect.poll(() => Promise.all([view.readColor([5, 1]), view.readColor([0, 0])])).toEqual([FRONTIER, OPEN]);
  await page.getByLabel("Step of the search").fill("64");
  await expect(narration).toContainText("This is the goal");
  await expect(queue).toHaveText(["empty"]);
  await view.click("Back");
  await expect(queue).toHaveText(["h86"]);
  await view.click("Finish");
  await expect(page.locator("#queue")).toBeHidden();
});

test("costs replay as Dijkstra's algorithm, and an edit keeps the step", async ({ view, page }) => {
  await view.start("1x3", "--piece", "4-way", "--from", "0,1", "--to", "0,2");
  await view.click("Step");
  await expect(page.locator("#replay-position")).toHaveText("Step 0 of 3");
  await view.click("Step");
  await expect(page.locator("#queue li")).toHaveText(["0,01", "0,21"]);
  await view.paint("Cost", [0, 0]);
  await expect(page.locator("#queue li")).toHaveText(["0,21", "0,05"]);
  await view.click("Back");
  await expect(page.locator("#narration")).toContainText("Dijkstra's algorithm");
});

test("a large board replays level by level", async ({ view, page }) => {
  await view.start("50x50", "--piece", "king");
  await view.click("Play");
  await expect(page.locator("#replay-position")).toHaveText(/Level [1-9]\d* of 49/);
  await page.getByLabel("Step of the search").fill("10");
  await expect(page.locator("#narration")).toContainText("The frontier has 21 squares, at distance 10");
  await expect
    .poll(() => Promise.all([view.readColor([10.38, 4.38]), view.readColor([11.38, 4.38])]))
    .toEqual([FRONTIER, OPEN]);
});
