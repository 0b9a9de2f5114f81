import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, ROOT, runCommand, test } from "./fixtures.js";

test("a raster's path is saved as GeoJSON, and its layer as GeoTIFF", async ({ view }, testInfo) => {
  const options = "--cost examples/friction.tif --from 60,60 --to 80,90";
  await view.start(...options.split(" "));
  const { jumps } = runCommand(`leapers path ${options}`);
  await expect(view.answer).toContainText(`${jumps} moves`);
  const route = JSON.parse(readFileSync(await view.download("Save path as GeoJSON", testInfo.outputDir)));
  expect(route.features[0].geometry.coordinates).toHaveLength(jumps + 1);
  const layer = await view.download("Save layer as GeoTIFF", testInfo.outputDir);
  expect(readFileSync(layer).subarray(0, 3).toString()).toBe("II*");
});

test("an opened elevation takes slope rules, and the command agrees", async ({ view, page }, testInfo) => {
  mkdirSync(testInfo.outputDir, { recursive: true });
  copyFileSync(path.join(ROOT, "examples/dem.tif"), testInfo.outputPath("dem.tif"));
  await view.start();
  await view.openFiles({ "dem.tif": readFileSync(testInfo.outputPath("dem.tif")) }, "elevation");
  const command = page.locator("#command");
  await expect(command).toContainText("--elevation=dem.tif");
  const defaultAnswer = await view.answer.textContent();
  await page.locator("#more-rules").evaluate((details) => details.toggleAttribute("open", true));
  await page.getByLabel("Slope cost").fill("-1:3,0:1,1:50");
  await page.keyboard.press("Enter");
  await expect(view.answer).not.toHaveText(defaultAnswer);
  await expect(command).toContainText("1:50");
  await expect(view.answer).toContainText(`${runCommand(await command.textContent(), testInfo.outputDir).jumps} moves`);
});

test("a path follows a link, which the key explains", async ({ view, page }, testInfo) => {
  mkdirSync(testInfo.outputDir, { recursive: true });
  const links = testInfo.outputPath("links.txt");
  writeFileSync(links, "0 1 5 4 2\n");
  await view.start("6x6", "--piece", "4-way", "--links", links, "--from", "0,0", "--to", "5,5");
  await expect(view.answer).toHaveText("Length 4, in 3 moves, from 0,0 to 5,5");
  await expect(page.locator("#key-link")).toBeVisible();
  await expect(page.locator("#scale-unit")).toHaveText("length");
});
