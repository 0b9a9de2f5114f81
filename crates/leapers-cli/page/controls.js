// The form controls for the piece, the board and the layer.

/** @import {Store} from "./store.js" */

import { getButton, getElement, getInput, getSelect, setText } from "./dom.js";

/** @type {Record<string, [number, number] | undefined>} */
const NAMED_LEAPERS = {
  knight: [1, 2],
  wazir: [0, 1],
  "4-way": [0, 1],
  ferz: [1, 1],
  dabbaba: [0, 2],
  alfil: [2, 2],
  camel: [1, 3],
  zebra: [2, 3],
  giraffe: [1, 4],
  antelope: [3, 4],
};

/** @param {Store} store */
export function bindControls(store) {
  bindPieceControls(store);
  const getSides = () => ({
    rowCount: Number(getInput("row-count").value),
    columnCount: Number(getInput("column-count").value),
  });
  getElement("size-form").addEventListener("submit", (event) => {
    event.preventDefault();
    store.edit({ type: "resize", ...getSides() });
  });
  getSelect("wrap").addEventListener("change", () =>
    store.edit({ type: "setWrap", wrap: getSelect("wrap").value || null }),
  );
  getSelect("layer").addEventListener("change", () =>
    store.edit({ type: "setLayer", layer: getSelect("layer").value || null }),
  );
  for (const id of ["bridge", "smooth"]) {
    getInput(id).addEventListener("change", () => {
      const { checked } = getInput(id);
      store.edit({
        type: "setPathOptions",
        isBridge: checked && id === "bridge",
        isSmooth: checked && id === "smooth",
      });
    });
  }
  for (const type of /** @type {const} */ (["undo", "redo", "clear"])) {
    getButton(type).addEventListener("click", () => store.edit({ type }));
  }
  getInput("brush-cost").addEventListener("input", () => (getInput("tool-cost").checked = true));
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTextField(event.target)) return;
    event.preventDefault();
    store.edit({ type: key === "y" || event.shiftKey ? "redo" : "undo" });
  });
  store.subscribe(["state"], () => store.isDragging || showState(store));
  getElement("board").addEventListener("lostpointercapture", () => showState(store));
}

/** @param {EventTarget | null} target */
export function isTextField(target) {
  return target instanceof Element && target.matches("textarea, input[type=text], input[type=number]");
}

/** @param {Store} store */
function bindPieceControls(store) {
  const setPiece = (/** @type {string} */ piece, /** @type {string | null} */ gesture = null) =>
    store.edit({ type: "setPiece", piece }, gesture);
  /** Lengths are specific to the moves, so they do not carry over to others. */
  const formatPiece = (/** @type {string} */ name, includesLengths = false) => {
    const controls = listOptionControls().filter(
      (control) => includesLengths || control.dataset.option !== "lengths" || control.value === "euclidean",
    );
    const options = controls
      .filter((control) => control.value.trim())
      .map((control) => `${control.dataset.option}=${control.value.trim()}`);
    return [name, ...options].join("; ");
  };
  for (const control of [getInput("piece-text"), ...listOptionControls()])
    control.addEventListener("change", () => setPiece(formatPiece(getInput("piece-text").value, true)));
  getSelect("piece").addEventListener("change", () => setPiece(formatPiece(getSelect("piece").value)));

  let gesture = crypto.randomUUID();
  for (const slider of [getInput("leaper-a"), getInput("leaper-b")]) {
    slider.addEventListener("input", () => {
      showLeaperValues();
      setPiece(formatPiece(`${getInput("leaper-a").value},${getInput("leaper-b").value}`), gesture);
    });
    slider.addEventListener("change", () => (gesture = crypto.randomUUID()));
  }
}

/** The controls whose `data-option` names an option in the text of a piece. */
function listOptionControls() {
  return /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...document.querySelectorAll("[data-option]")]);
}

function showLeaperValues() {
  for (const id of ["leaper-a", "leaper-b"]) setText(`${id}-value`, getInput(id).value);
}

/** @param {Store} store */
function showState({ state }) {
  const [name, ...optionTexts] = state.piece.split("; ");
  const options = new Map(
    optionTexts
      .map((text) => /** @type {[string, string?]} */ (text.split("=")))
      .map(([key, value]) => [key, value ?? "true"]),
  );
  for (const control of listOptionControls()) control.value = options.get(control.dataset.option ?? "") ?? "";
  if (options.size > 0 || state.isSmooth) getElement("more-rules", HTMLDetailsElement).open = true;
  getElement("slope-options").hidden = !state.hasElevation;
  getInput("piece-text").value = name;
  const isListed = [...getSelect("piece").options].some((option) => option.value === name);
  setText("other-piece", isListed ? "" : /^\d+,\d+$/.test(name) ? `(${name})-leaper` : name);
  getSelect("piece").value = isListed ? name : "";
  const leaper =
    NAMED_LEAPERS[name] ??
    name
      .match(/^(\d+),(\d+)$/)
      ?.slice(1)
      .map(Number);
  getElement("leaper-sliders").classList.toggle("inactive", !leaper);
  ["leaper-a", "leaper-b"].forEach((id, index) => {
    const slider = getInput(id);
    slider.max = String(Math.max(Math.min(Math.max(state.rowCount, state.columnCount) - 1, 40), 2, ...(leaper ?? [])));
    // A reply may be older than the position of a slider that is being dragged.
    if (leaper && !slider.matches(":active")) slider.value = String(leaper[index]);
  });
  showLeaperValues();
  if (!leaper) for (const id of ["leaper-a-value", "leaper-b-value"]) setText(id, "–");

  getInput("row-count").value = String(state.rowCount);
  getInput("column-count").value = String(state.columnCount);
  getSelect("wrap").value = state.wrap ?? "";
  getSelect("layer").value = state.layer ?? "";
  getInput("bridge").checked = state.isBridge;
  getElement("bridge-option").hidden = !state.hasWater;
  getInput("smooth").checked = state.isSmooth;
  getButton("undo").disabled = !state.canUndo;
  getButton("redo").disabled = !state.canRedo;
}
