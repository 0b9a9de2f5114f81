// Opening, pasting and saving, and the command.

/** @import {Renderer} from "./renderer.js" */
/** @import {Store} from "./store.js" */
/** @import {DocumentState} from "./types.js" */

import { sendRequest } from "./api.js";
import { isTextField } from "./controls.js";
import { createElement, getButton, getElement, getInput, getSelect, setText, showError, showMessage } from "./dom.js";

/** As in the server, which would close the connection before the browser has read its reason. */
const MAX_UPLOAD_BYTES = 255 * 2 ** 20;
const FILE_STEMS = ["board", "costs", "layer", "path"];

/**
 * @param {Store} store
 * @param {string[]} problems
 */
export function bindOpening(store, problems) {
  const dialog = getElement("open-dialog", HTMLDialogElement);
  getElement("problem-formats").append(...problems.map((name) => new Option(name)));

  /**
   * Only the dialog's own controls use its options.
   * @param {File[]} files
   */
  async function openFiles(files, isPasted = false) {
    const [format, wall, band, zeroCost] = [
      getSelect("open-format"),
      getInput("open-wall"),
      getInput("open-band"),
      getSelect("open-zero-cost"),
    ].map(({ value }) => (dialog.open && value) || null);
    try {
      if (files.reduce((sum, file) => sum + file.size, 0) > MAX_UPLOAD_BYTES)
        throw new Error("a file is past the page's limit of 255 MiB");
      const upload = {
        files: files.map((file) => [file.name, file.size]),
        format,
        wall,
        band: band && Number(band),
        zeroCost,
        isPasted,
      };
      /** @type {{header: {state: DocumentState, notice: string | null}} | null} */
      const reply = await sendRequest("open", upload, files);
      if (!reply) return;
      dialog.close();
      store.viewport.fit(reply.header.state);
      store.setState(reply.header.state);
      showMessage(reply.header.notice ?? "");
    } catch (error) {
      if (dialog.open && error instanceof Error) setText("open-error", error.message);
      else showError(error);
    }
  }
  const openText = (/** @type {string} */ text) => openFiles([new File([text], "the pasted text")], true);

  getButton("open").addEventListener("click", () => {
    setText("open-error", "");
    dialog.showModal();
  });
  getButton("open-cancel").addEventListener("click", () => dialog.close());
  getButton("open-text-submit").addEventListener("click", () =>
    openText(getElement("open-text", HTMLTextAreaElement).value),
  );
  getInput("open-file").addEventListener("change", async () => {
    const files = [...(getInput("open-file").files ?? [])];
    if (files.length > 0) await openFiles(files);
    getInput("open-file").value = "";
  });
  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (isTextField(target) || !clipboardData) return;
    if (clipboardData.files.length > 0) openFiles([...clipboardData.files]);
    else if (clipboardData.getData("text")) openText(clipboardData.getData("text"));
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files]);
  });
  bindContest(store);
}

/** @param {Store} store */
function bindContest(store) {
  const [problemSelect, caseInput] = [getSelect("contest-problem"), getInput("contest-case")];
  const selectCase = (/** @type {number} */ index) =>
    store.edit({ type: "selectCase", problem: problemSelect.value || null, index });
  problemSelect.addEventListener("change", () => selectCase(0));
  caseInput.addEventListener("change", () => selectCase(Math.max(Math.floor(Number(caseInput.value)) - 1, 0)));
  store.subscribe(["state"], () => {
    const { contest } = store.state;
    getElement("contest").hidden = !contest;
    if (!contest) return;
    problemSelect.replaceChildren(
      ...contest.candidates.map((name) => new Option(name)),
      new Option("a board file", ""),
    );
    problemSelect.value = contest.problem;
    Object.assign(caseInput, { max: contest.caseCount, value: contest.index + 1 });
    const others = contest.candidates.filter((name) => name !== contest.problem);
    setText("contest-others", others.length > 0 ? `The input also fits ${others.join(", ")}.` : "");
    setText("contest-caption", `The judge's output for this case${contest.isEdited ? ", before your edits" : ""}:`);
    getElement("contest-cases").hidden = contest.caseCount === 1;
    setText("contest-case-count", `of ${contest.caseCount}`);
    setText(
      "contest-output",
      contest.output ?? `The case is past the problem's limits: use leapers solve ${contest.problem}.`,
    );
  });
}

/**
 * @param {Store} store
 * @param {Renderer} renderer
 */
export function bindSaving(store, renderer) {
  getButton("save-picture").addEventListener("click", () => {
    store.cursor = null;
    renderer.draw();
    renderer.canvas.toBlob((blob) => blob && downloadBlob(blob, "leapers.png"));
  });
  /** The button `save-board` saves `board.txt` or `board.tif`. */
  const findFile = (/** @type {string} */ stem) => store.state.savableFiles.find((name) => name.startsWith(stem));
  for (const stem of FILE_STEMS) {
    getButton(`save-${stem}`).addEventListener("click", () => {
      const name = findFile(stem) ?? stem;
      sendRequest(name).then((reply) => reply && downloadBlob(new Blob([reply.data]), name), showError);
    });
  }
  getButton("copy-command").addEventListener("click", () => {
    navigator.clipboard.writeText(store.state.command).then(() => showMessage("The command is copied."), showError);
  });
  store.subscribe(["state", "count"], () => {
    if (store.isDragging && store.pathCount?.revision !== store.state.revision) return;
    const { command, unsavedFiles } = store.state;
    // A line must not break at the hyphens of an option.
    const tokens = command
      .split(/(?= )|(?<= )/)
      .map((token) => (token.startsWith("--") && token.length < 20 ? createElement("span", token) : token));
    getElement("command").replaceChildren(...tokens);
    setText(
      "command-hint",
      unsavedFiles.length > 0 ? `Save ${unsavedFiles.join(" and ")} first, and run it in the same directory.` : "",
    );
    for (const stem of FILE_STEMS) getButton(`save-${stem}`).hidden = !findFile(stem);
  });
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
function downloadBlob(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
