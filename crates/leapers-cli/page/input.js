// The pointer and the keyboard on the board.

/** @import {Renderer} from "./renderer.js" */
/** @import {Store} from "./store.js" */
/** @import {Brush, Square} from "./types.js" */
/** @typedef {{x: number, y: number}} Point */

import { getButton, getInput } from "./dom.js";
import { clamp } from "./viewport.js";

const ZOOM_FACTOR = 1.5;
/** A brush is at least this many pixels wide. */
const MIN_BRUSH_WIDTH = 5;
/** @type {Record<string, Square | undefined>} */
const ARROW_STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class BoardInput {
  /** @type {Map<number, Point>} The pointers that are down. */
  #pointers = new Map();
  /** @type {((point: Point, previous: Point) => void) | null} What a move of the only pointer does. */
  #drag = null;

  /**
   * @param {Store} store
   * @param {Renderer} renderer
   */
  constructor(store, renderer) {
    this.store = store;
    this.renderer = renderer;
    const { canvas } = renderer;
    canvas.addEventListener("pointerdown", (event) => this.#onPointerDown(event));
    canvas.addEventListener("pointermove", (event) => this.#onPointerMove(event));
    canvas.addEventListener("lostpointercapture", (event) => {
      this.#pointers.delete(event.pointerId);
      this.#drag = null;
      store.isDragging = false;
      store.notify("cursor");
    });
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#setCursor(null));
    canvas.addEventListener("keydown", (event) => this.#onKeyDown(event));
    canvas.addEventListener(
      "focus",
      () => canvas.matches(":focus-visible") && this.#setCursor(store.cursor ?? store.state.starts[0]),
    );
    const onWheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.#zoom(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 400), toPoint(event));
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
    getButton("zoom-in").addEventListener("click", () => this.#zoom(ZOOM_FACTOR));
    getButton("zoom-out").addEventListener("click", () => this.#zoom(1 / ZOOM_FACTOR));
    getButton("zoom-fit").addEventListener("click", () => this.#fit());
  }

  /** @param {PointerEvent} event */
  #onPointerDown(event) {
    if (event.button > 1) return;
    const [{ store }, point, tool, gesture] = [this, toPoint(event), getTool(), crypto.randomUUID()];
    const { square, isOnBoard } = this.#findSquare(point);
    this.renderer.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, point);
    this.#setCursor(isOnBoard ? square : null);
    store.isDragging = true;
    const marker = this.#findMarker(point);
    if (this.#pointers.size > 1) {
      this.#drag = null;
    } else if (event.button === 0 && marker && tool !== "start") {
      this.#drag = (to) => store.edit({ ...marker, square: this.#findSquare(to).square }, gesture);
    } else if (event.button === 1 || tool === "move" || !isOnBoard) {
      this.#drag = (to, from) => this.#pan(to.x - from.x, to.y - from.y);
    } else if (tool === "start") {
      store.edit({
        type: "toggleStart",
        square: marker?.type === "moveStart" ? store.state.starts[marker.index] : square,
      });
    } else {
      const radius = Math.min(Math.floor(MIN_BRUSH_WIDTH / store.viewport.scale / 2), 16);
      this.#drag = (to, from) =>
        this.#paint(this.#findSquare(from).square, this.#findSquare(to).square, radius, gesture);
      this.#drag(point, point);
    }
  }

  /** @param {PointerEvent} event */
  #onPointerMove(event) {
    const [point, previous] = [toPoint(event), this.#pointers.get(event.pointerId)];
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (previous) this.#pointers.set(event.pointerId, point);
    if (previous && other) {
      const [newGap, oldGap] = [point, previous].map(({ x, y }) => Math.max(Math.hypot(x - other.x, y - other.y), 1));
      this.#pan((point.x - previous.x) / 2, (point.y - previous.y) / 2);
      this.#zoom(newGap / oldGap, { x: (point.x + other.x) / 2, y: (point.y + other.y) / 2 });
      return;
    }
    if (previous) this.#drag?.(point, previous);
    const { square, isOnBoard } = this.#findSquare(point);
    this.#setCursor(isOnBoard ? square : null);
    const isOnMarker = this.#findMarker(point) && getTool() !== "start";
    this.renderer.canvas.style.cursor = isOnMarker ? "move" : getTool() === "move" ? "grab" : "crosshair";
  }

  /** @param {KeyboardEvent} event */
  #onKeyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [{ store }, step, key] = [this, ARROW_STEPS[event.key], event.key.toLowerCase()];
    const square = store.cursor ?? store.state.starts[0];
    if (step) {
      const [row, column] = [0, 1].map((axis) => square[axis] + step[axis] * (event.shiftKey ? 10 : 1));
      /** @type {Square} */
      const next = [clamp(row, 0, store.state.rowCount - 1), clamp(column, 0, store.state.columnCount - 1)];
      store.viewport.reveal(store.state, next);
      this.#setCursor(next);
      store.updateView();
    } else if (key === "s" || key === "g") {
      store.edit({ type: key === "s" ? "moveStart" : "moveGoal", index: 0, square });
    } else if (key === " " || key === "enter") {
      if (getTool() === "start") store.edit({ type: "toggleStart", square });
      else if (getTool() !== "move") this.#paint(square, square, 0, null);
    } else if (["+", "=", "-"].includes(key)) {
      const [x, y] = store.viewport.toCenter(square);
      this.#zoom(key === "-" ? 1 / ZOOM_FACTOR : ZOOM_FACTOR, { x, y });
    } else if (key === "0") {
      this.#fit();
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {Square} from
   * @param {Square} to
   * @param {number} radius
   * @param {string | null} gesture
   */
  #paint(from, to, radius, gesture) {
    const [brush, cost] = [/** @type {Brush} */ (getTool()), getInput("brush-cost").value];
    this.store.edit({ type: "paint", brush, from, to, radius, cost }, gesture);
  }

  /** @param {Point} point */
  #findSquare({ x, y }) {
    return this.store.viewport.findSquare(this.store.state, x, y);
  }

  /**
   * The nearest start or goal that `point` touches.
   * @param {Point} point
   */
  #findMarker(point) {
    const { state, viewport } = this.store;
    let [marker, minGap] = [
      /** @type {{type: "moveStart" | "moveGoal", index: number} | null} */ (null),
      1.3 * this.renderer.markerRadius,
    ];
    for (const [type, squares] of /** @type {const} */ ([
      ["moveStart", state.starts],
      ["moveGoal", state.goals],
    ])) {
      for (const [index, [x, y]] of squares.map((square) => viewport.toCenter(square)).entries()) {
        const gap = Math.hypot(x - point.x, y - point.y);
        if (gap < minGap) [marker, minGap] = [{ type, index }, gap];
      }
    }
    return marker;
  }

  /** @param {Square | null} square */
  #setCursor(square) {
    if (String(square) === String(this.store.cursor)) return;
    this.store.cursor = square;
    this.store.notify("cursor");
  }

  /**
   * @param {number} factor
   * @param {Point} [center]
   */
  #zoom(factor, center) {
    this.store.viewport.zoom(this.store.state, factor, center?.x, center?.y);
    this.store.updateView();
  }

  /**
   * @param {number} deltaX
   * @param {number} deltaY
   */
  #pan(deltaX, deltaY) {
    this.store.viewport.pan(this.store.state, deltaX, deltaY);
    this.store.updateView();
  }

  #fit() {
    this.store.viewport.fit(this.store.state);
    this.store.updateView();
  }
}

function getTool() {
  return /** @type {HTMLInputElement} */ (document.querySelector("[name=tool]:checked")).value;
}

/** @param {MouseEvent} event */
function toPoint(event) {
  return { x: event.offsetX, y: event.offsetY };
}
