// Starts `leapers view`, and drives its page as a user does.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";

export { expect };
export const ROOT = path.resolve(import.meta.dirname, "../../../..");
const LEAPERS = process.env.LEAPERS ?? path.join(ROOT, "target/debug/leapers");
const BOARD_MARGIN = 26;

export async function startServer(args) {
  const child = spawn(LEAPERS, ["view", "--no-browser", ...args], { cwd: ROOT });
  const exit = once(child, "exit");
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
  expect(url, "the server's first line").toMatch(/^http/);
  return { url, stop: () => child.kill() && exit };
}

/** Runs a command that the page shows, in a shell. */
export function runCommand(command, directory = ROOT) {
  const env = { ...process.env, PATH: `${path.dirname(LEAPERS)}${path.delimiter}${process.env.PATH}` };
  return JSON.parse(execFileSync("sh", ["-c", `${command} --format json`], { cwd: directory, env, stdio: "pipe" }));
}

export class View {
  constructor(page) {
    this.page = page;
    this.canvas = page.locator("#board");
    this.answer = page.locator("#answer");
    this.detail = page.locator("#answer-detail");
    this.message = page.getByRole("alert").first();
  }

  async start(...args) {
    this.server = await startServer(args);
    await this.page.goto(this.server.url);
    await expect(this.canvas).toHaveAttribute("aria-busy", "false");
  }

  /** The center of a square of the fitted board. */
  async locateSquare([row, column]) {
    const box = await this.canvas.boundingBox();
    const [rowCount, columnCount] = await Promise.all(
      ["#row-count", "#column-count"].map((id) => this.page.inputValue(id)),
    );
    const scale = Math.min(
      (box.width - 2 * BOARD_MARGIN) / columnCount,
      (box.height - 2 * BOARD_MARGIN) / rowCount,
      120,
    );
    return [
      box.x + box.width / 2 + (column + 0.5 - columnCount / 2) * scale,
      box.y + box.height / 2 + (row + 0.5 - rowCount / 2) * scale,
    ];
  }

  async hover(square) {
    await this.page.mouse.move(...(await this.locateSquare(square)));
  }

  async drag(from, to = from) {
    await this.hover(from);
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.locateSquare(to)), { steps: 4 });
    await this.page.mouse.up();
  }

  async paint(tool, from, to) {
    await this.page.getByRole("radio", { name: tool, exact: true }).check();
    await this.drag(from, to);
  }

  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async pasteText(text) {
    await this.click("Open or paste…");
    await this.page.getByLabel("Text to open").fill(text);
    await this.click("Open the text");
  }

  /** `files` maps names to contents. */
  async openFiles(files, format = "") {
    await this.click("Open or paste…");
    await this.page.getByLabel("Read as").selectOption(format);
    const payloads = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(content),
    }));
    await this.page.setInputFiles("#open-file", payloads);
  }

  async download(name, directory) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    const file = path.join(directory, download.suggestedFilename());
    await download.saveAs(file);
    return file;
  }

  /** The color near the top left corner of a square, where no label is. */
  async readColor([row, column]) {
    const [[x, y], box] = [await this.locateSquare([row - 0.38, column - 0.38]), await this.canvas.boundingBox()];
    const readPixel = (canvas, [x, y]) =>
      Uint8Array.from(canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)).toHex();
    return this.canvas.evaluate(readPixel, [x - box.x, y - box.y]);
  }
}

export const test = base.extend({
  view: async ({ page }, use) => {
    const [view, errors] = [new View(page), []];
    page.on("pageerror", (error) => errors.push(error));
    page.on(
      "request",
      (request) => /^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url()) || errors.push(request.url()),
    );
    await use(view);
    await view.server?.stop();
    expect(errors).toEqual([]);
  },
});
