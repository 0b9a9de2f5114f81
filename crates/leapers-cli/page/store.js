// The page's copy of the server's state, and the requests that keep it current.

/** @import {Action, DocumentState, Frame, Square} from "./types.js" */

import { coalesceCalls, sendRequest } from "./api.js";
import { showError, showMessage } from "./dom.js";
import { Viewport } from "./viewport.js";

/** Milliseconds without an edit, after which the paths are counted and the square under the cursor is read again. */
const COUNT_DELAY = 120;
/** Milliseconds for which the next edit waits for the picture of the last one, which it would cancel. */
const FRAME_TIMEOUT = 100;
/** Actions of which only the latest in a gesture matters. */
const REPLACEABLE_ACTIONS = ["moveStart", "moveGoal", "setPiece"];

/** It dispatches `state`, `frame` and `count` when those members change, and `redraw` for any other visible change. */
export class Store extends EventTarget {
  viewport = new Viewport();
  /** @type {Frame | null} */
  frame = null;
  /** @type {{revision: number, count: string | null} | null} */
  pathCount = null;
  /** @type {[number, number] | null} The range of distances that a replay by levels has reached. */
  frontier = null;
  /** @type {Square | null} The square under the pointer, or the keyboard's cursor. */
  cursor = null;
  /** Whether a pointer is dragging on the board. */
  isDragging = false;
  /** @type {{action: Action, gesture: string | null}[]} */
  #pendingEdits = [];
  #countTimer = 0;
  /** It resolves when the frame of the latest state has arrived. */
  #nextFrame = Promise.withResolvers();

  /** @param {DocumentState} state */
  constructor(state) {
    super();
    this.state = state;
  }

  /**
   * Queues an edit. Those with the same `gesture` are undone together.
   * @param {Action} action
   * @param {string | null} [gesture]
   */
  edit(action, gesture = null) {
    const last = this.#pendingEdits.at(-1);
    if (gesture && last?.gesture === gesture && REPLACEABLE_ACTIONS.includes(action.type)) this.#pendingEdits.pop();
    this.#pendingEdits.push({ action, gesture });
    this.#sendEdits();
  }

  #sendEdits = coalesceCalls(
    async () => {
      for (let edit = this.#pendingEdits.shift(); edit; edit = this.#pendingEdits.shift()) {
        /** @type {{header: DocumentState} | null} */
        const reply = await sendRequest("edit", edit);
        showMessage("");
        if (!reply || reply.header.revision === this.state.revision) {
          this.notify("state");
          continue;
        }
        this.#nextFrame = Promise.withResolvers();
        this.setState(reply.header);
        setTimeout(this.#nextFrame.resolve, FRAME_TIMEOUT);
        await this.#nextFrame.promise;
      }
    },
    (error) => {
      this.#pendingEdits = [];
      showError(error);
      this.notify("state");
    },
  );

  /** @param {DocumentState} state */
  setState(state) {
    const isResized = state.rowCount !== this.state.rowCount || state.columnCount !== this.state.columnCount;
    this.state = state;
    if (isResized) {
      this.viewport.fit(state);
      this.frame = this.cursor = null;
    }
    this.notify("state");
    this.requestFrame();
    clearTimeout(this.#countTimer);
    this.#countTimer = setTimeout(this.#requestCount, COUNT_DELAY);
  }

  requestFrame = coalesceCalls(async () => {
    const previous = this.frame;
    const request = {
      ...this.viewport.getVisibleWindow(this.state),
      frontier: this.frontier,
      planesKey: previous?.planesKey,
    };
    /** @type {{header: Frame, data: Uint8Array} | null} */
    const reply = await sendRequest("frame", request);
    if (reply) {
      this.frame = {
        ...reply.header,
        planes: previous?.planesKey === reply.header.planesKey ? previous.planes : reply.data,
      };
      if (reply.header.revision >= this.state.revision) this.#nextFrame.resolve(null);
      this.notify("frame");
    }
    // Another tab has edited the board.
    if (reply && reply.header.revision > this.state.revision && this.#pendingEdits.length === 0) {
      /** @type {{header: {state: DocumentState}} | null} */
      const setup = await sendRequest("setup");
      if (setup && setup.header.state.revision > this.state.revision) this.setState(setup.header.state);
    }
  }, showError);

  #requestCount = coalesceCalls(async () => {
    /** @type {{header: {revision: number, count: string | null}} | null} */
    const reply = await sendRequest("count");
    this.pathCount = reply?.header ?? null;
    this.notify("count");
  }, showError);

  /** Redraws at once with the samples at hand, and requests those of the new view. */
  updateView() {
    this.notify("redraw");
    this.requestFrame();
  }

  /** @param {"state" | "frame" | "count" | "cursor" | "redraw"} type */
  notify(type) {
    this.dispatchEvent(new Event(type));
  }

  /**
   * @param {("state" | "frame" | "count" | "cursor" | "redraw")[]} types
   * @param {() => void} listener
   */
  subscribe(types, listener) {
    for (const type of types) this.addEventListener(type, listener);
  }

  /**
   * A chess name or ROW,COLUMN, as the command takes it.
   * @param {Square} square
   */
  formatSquare([row, column]) {
    return this.state.isChess ? `${formatFile(column)}${this.state.rowCount - row}` : `${row},${column}`;
  }
}

/** @param {number} column */
export function formatFile(column) {
  return String.fromCharCode("a".charCodeAt(0) + column);
}
