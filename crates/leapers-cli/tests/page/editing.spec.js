import { expect, test } from "./fixtures.js";

test("opens with a knight on a chessboard", async ({ view, page }) => {
  await view.start();
  await expect(view.answer).toHaveText("6 moves from a1 to h8");
  await expect(view.detail).toHaveText("One of 108 shortest paths");
  await view.hover([6, 1]);
  await expect(page.locator("#readout")).toHaveText("b2: row 6, column 1 · distance 4");
  expect(await view.readColor([7, 0])).toBe("fde725");
});

test("dragging moves the start and the goal, and is undone as one edit", async ({ view }) => {
  await view.start();
  await view.drag([0, 7], [5, 1]);
  await expect(view.answer).toHaveText("1 move from a1 to b3");
  await view.drag([7, 0], [4, 2]);
  await expect(view.answer).toHaveText("2 moves from c4 to b3");
  await view.click("Undo");
  await expect(view.answer).toHaveText("1 move from a1 to b3");
  await view.click("Undo");
  await expect(view.answer).toHaveText("6 moves from a1 to h8");
  await view.click("Redo");
  await expect(view.answer).toHaveText("1 move from a1 to b3");
});

test("painted walls, water and costs change the answer, and survive a reload", async ({ view, page }) => {
  await view.start("3x5", "--piece", "4-way", "--from", "0,0", "--to", "0,4");
  await view.paint("Wall", [0, 2], [1, 2]);
  await expect(view.answer).toHaveText("8 moves from 0,0 to 0,4");
  await view.paint("Water", [2, 2]);
  await expect(view.answer).toHaveText("No path from 0,0 to 0,4");
  await page.getByLabel("Add pads on water").check();
  await expect(view.answer).toHaveText("1 added pad and 8 moves from 0,0 to 0,4");
  await page.getByLabel("Add pads on water").uncheck();
  await view.paint("Cost", [0, 2]);
  await expect(view.answer).toHaveText("Cost 8, in 4 moves, from 0,0 to 0,4");
  await page.reload();
  await expect(view.answer).toHaveText("Cost 8, in 4 moves, from 0,0 to 0,4");
  await view.paint("Erase", [1, 2]);
  await expect(view.answer).toHaveText("Cost 6, in 6 moves, from 0,0 to 0,4");
  await view.click("Clear");
  await expect(view.answer).toHaveText("4 moves from 0,0 to 0,4");
});

test("resizing keeps the walls, and refuses a board past the limit", async ({ view, page }) => {
  await view.start("examples/maze.txt", "--piece", "4-way");
  await page.getByLabel("Rows").fill("30");
  await view.click("Resize");
  await expect(page.locator("#command")).toContainText("board.txt");
  await view.hover([0, 4]);
  await expect(page.locator("#readout")).toHaveText("row 0, column 4 · wall");
  await page.getByLabel("Rows").fill("9000000");
  await view.click("Resize");
  await expect(view.message).toContainText("past the page's limit");
  await expect(page.getByLabel("Rows")).toHaveValue("30");
});

test("the piece follows the list, the sliders and the options", async ({ view, page }) => {
  await view.start();
  await page.getByLabel("Piece", { exact: true }).selectOption("queen");
  await expect(view.answer).toHaveText("1 move from a1 to h8");
  await page.getByLabel("b", { exact: true }).fill("1");
  await expect(view.answer).toHaveText("7 moves from a1 to h8");
  await page.getByText("More rules").click();
  await page.getByLabel("Lengths").fill("euclidean");
  await page.keyboard.press("Enter");
  await expect(view.answer).toHaveText("Length 9.89949, in 7 moves, from a1 to h8");
  await page.getByLabel("Smooth the path").check();
  await expect(view.answer).toContainText("in 1 segment");
  await page.getByLabel("Moves").fill("pawn");
  await page.keyboard.press("Enter");
  await expect(view.message).toContainText('Unknown piece "pawn"');
  await expect(page.getByLabel("Moves")).toHaveValue("1,1");
});

test("each layer shows its value", async ({ view, page }) => {
  await view.start();
  const showValue = async (layer, square, expected) => {
    await page.getByLabel("Show").selectOption(layer);
    await view.hover(square);
    await expect(page.locator("#readout")).toContainText(expected);
  };
  await showValue("counts", [0, 7], "shortest paths 108");
  await view.paint("Add start", [0, 0]);
  await showValue("nearest", [1, 2], "distance 1 · nearest start 1");
  await page.getByLabel("Piece", { exact: true }).selectOption("bishop");
  await showValue("components", [0, 1], "component 1");
  await page.getByLabel("Piece", { exact: true }).selectOption("octile");
  await page.getByLabel("Show").selectOption("counts");
  await expect(page.locator("#layer-error")).toContainText("cannot be counted");
});

test("wrapping joins the edges", async ({ view, page }) => {
  await view.start("1x9", "--piece", "king");
  await page.getByLabel("Wrap").selectOption("cols");
  await expect(view.answer).toHaveText("1 move from 0,0 to 0,8");
});

test("zooming and panning change the square under the pointer", async ({ view, page }) => {
  await view.start("600x600", "--piece", "king");
  const readRow = async () => Number((await page.locator("#readout").textContent()).match(/row (\d+)/)?.[1]);
  const [x, y] = await view.locateSquare([300, 300]);
  await page.mouse.move(x, y);
  for (let count = 0; count < 6; count++) await page.mouse.wheel(0, -200);
  await page.mouse.move(x, y + 200);
  await expect.poll(async () => Math.abs((await readRow()) - 310)).toBeLessThan(2);
  await page.mouse.down();
  await page.mouse.move(x, y - 200);
  await page.mouse.up();
  await page.mouse.move(x, y + 200);
  await expect.poll(async () => Math.abs((await readRow()) - 329)).toBeLessThan(3);
  await view.click("Fit");
  await view.hover([500, 300]);
  await expect.poll(async () => Math.abs((await readRow()) - 500)).toBeLessThan(2);
});

test("the keyboard edits the board", async ({ view, page }) => {
  await view.start("3x5", "--piece", "4-way");
  await page.getByRole("radio", { name: "Move" }).focus();
  await page.keyboard.press("ArrowRight");
  await view.canvas.focus();
  for (const key of ["ArrowRight", "Space", "ArrowRight", "g"]) await page.keyboard.press(key);
  await expect(view.answer).toHaveText("4 moves from 0,0 to 0,2");
  await expect(page.locator("#readout")).toHaveText("row 0, column 2 · distance 4");
  await page.keyboard.press("Control+z");
  await expect(view.answer).toHaveText("6 moves from 0,0 to 2,4");
});

test("a stopped server gets a message, and the board stays", async ({ view }) => {
  await view.start();
  await view.server.stop();
  await view.drag([0, 7], [3, 3]);
  await expect(view.message).toContainText("The server has stopped");
  expect(await view.readColor([7, 0])).toBe("fde725");
});

test.describe("on a phone in dark mode", () => {
  test.use({ viewport: { width: 360, height: 700 }, colorScheme: "dark", hasTouch: true });

  test("the page fits, and a tap paints", async ({ view, page }) => {
    await view.start("3x3", "--piece", "king");
    await page.getByRole("radio", { name: "Wall" }).tap();
    await page.touchscreen.tap(...(await view.locateSquare([1, 1])));
    await expect(view.answer).toHaveText("3 moves from 0,0 to 2,2");
    await expect.poll(() => view.readColor([1, 1])).toBe("030405");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
