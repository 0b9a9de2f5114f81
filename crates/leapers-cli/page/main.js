// Loads the server's state and connects the modules.

/** @import {DocumentState, Palette} from "./types.js" */

import { sendRequest } from "./api.js";
import { bindControls } from "./controls.js";
import { getButton, getElement, showError, showMessage } from "./dom.js";
import { bindOpening, bindSaving } from "./files.js";
import { BoardInput } from "./input.js";
import { Renderer } from "./renderer.js";
import { ReplayPlayer } from "./replay.js";
import { Store } from "./store.js";
import { bindSummary } from "./summary.js";

async function startPage() {
  getButton("message-close").addEventListener("click", () => showMessage(""));
  /** @type {{header: {state: DocumentState, palette: Palette, problems: string[]}} | null} */
  const setup = await sendRequest("setup");
  if (!setup) return;
  const { state, palette, problems } = setup.header;
  const [store, canvas] = [new Store(state), getElement("board", HTMLCanvasElement)];
  const measureCanvas = () => {
    Object.assign(store.viewport, { width: canvas.clientWidth, height: canvas.clientHeight });
    if (store.viewport.isFitted) store.viewport.fit(store.state);
    store.updateView();
  };
  measureCanvas();
  const player = new ReplayPlayer(store);
  const renderer = new Renderer(canvas, store, player, palette);
  new BoardInput(store, renderer);
  bindControls(store);
  bindOpening(store, problems);
  bindSaving(store, renderer);
  bindSummary(store, player, palette);

  let isDrawScheduled = false;
  store.subscribe(["state", "frame", "cursor", "redraw"], () => {
    if (isDrawScheduled) return;
    isDrawScheduled = true;
    requestAnimationFrame(() => {
      isDrawScheduled = false;
      renderer.draw();
      // The revision on screen, for the tests and the benchmark.
      canvas.dataset.revision = String(store.frame?.revision);
      canvas.ariaBusy = String(store.frame?.revision !== store.state.revision);
    });
  });
  new ResizeObserver(measureCanvas).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    renderer.loadTheme();
    store.notify("redraw");
  });
  store.setState(state);
}

startPage().catch(showError);
