// Times `leapers view` in Chromium: node bench/page.js LEAPERS MAP, where MAP is a 512² Moving AI map.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";

const [leapers, mapFile] = process.argv.slice(2);
const DRAG_MILLISECONDS = 2000;
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });

/** @param {string[]} args */
async function openPage(args) {
  const child = spawn(leapers, ["view", "--no-browser", ...args]);
  const [url] = await once(createInterface(child.stdout), "line");
  await page.goto(url);
  await page.waitForSelector("#board[aria-busy=false]");
  return { [Symbol.dispose]: () => child.kill() };
}

/**
 * Drags the marker on the middle square in a circle, and returns the new pictures per second.
 * @param {number} duration
 */
async function measureDrag(duration) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("#board"));
  const box = canvas.getBoundingClientRect();
  const [revisions, startTime] = [new Set(), performance.now()];
  while (performance.now() - startTime < duration) {
    const angle = (performance.now() - startTime) / 300;
    const [clientX, clientY] = [
      box.x + box.width / 2 + 150 * Math.cos(angle),
      box.y + box.height / 2 + 150 * Math.sin(angle),
    ];
    canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, pointerId: 1 }));
    await new Promise(requestAnimationFrame);
    revisions.add(canvas.dataset.revision);
  }
  return (1000 * revisions.size) / duration;
}

// The drag needs open squares under the pointer, so its circle and its center are cleared.
using directory = mkdtempDisposableSync(path.join(tmpdir(), "leapers-"));
const rows = readFileSync(mapFile, "utf8").trim().split(/\r?\n/).slice(4);
const isCleared = (/** @type {number} */ radius) => radius < 4 || Math.abs(radius - 135) < 10;
const clearedRows = rows.map((line, row) =>
  [...line]
    .map((character, column) => (isCleared(Math.hypot(row - 256, column - 256)) || character === "." ? "." : "#"))
    .join(""),
);
const [smallFile, largeFile] = ["small.txt", "large.txt"].map((name) => path.join(directory.path, name));
writeFileSync(smallFile, clearedRows.join("\n"));
writeFileSync(
  largeFile,
  Array(8)
    .fill(clearedRows.map((line) => line.repeat(8)).join("\n"))
    .join("\n"),
);

for (const piece of ["octile", "knight", "4-way"]) {
  for (const option of ["--from", "--to"]) {
    using _server = await openPage([
      smallFile,
      "--piece",
      piece,
      option,
      "256,256",
      option === "--to" ? "--from" : "--to",
      "256,391",
    ]);
    const box = await page.locator("#board").boundingBox();
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
    await page.mouse.down();
    console.log(
      `512², ${piece}, dragging ${option}: ${await page.evaluate(measureDrag, DRAG_MILLISECONDS)} pictures a second`,
    );
    await page.mouse.up();
  }
  const startTime = performance.now();
  using _server = await openPage([largeFile, "--piece", piece]);
  console.log(`4096², ${piece}: opens in ${Math.round(performance.now() - startTime)} ms`);
}
await browser.close();
