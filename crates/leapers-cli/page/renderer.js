// Draws the board on the canvas. Nothing depends on hue alone: marks differ in shape, and lines have a casing.

/** @import {Store} from "./store.js" */
/** @import {ReplayPlayer} from "./replay.js" */
/** @import {Frame, Palette, SearchState, Square} from "./types.js" */

import { formatFile } from "./store.js";
import { clamp, MIN_LABEL_SCALE } from "./viewport.js";

const FONT_FAMILY = "system-ui, sans-serif";
const [BLACK, WHITE, ADDED_PAD] = ["#101418", "#ffffff", "#ffb000"];
/** How much the highest cost darkens a square. */
const MAX_SHADE = 0.55;
/** Pixels for each square, from which the grid is drawn. */
const MIN_GRID_SCALE = 7;

export class Renderer {
  theme = { background: "", text: "" };
  /** @type {Map<string, Uint8Array>} For each palette: the red, green, blue and alpha of each index. */
  #colors = new Map();
  /** One pixel for each sample. */
  #bitmap = document.createElement("canvas");
  #image = new ImageData(1, 1);
  /** @type {[Uint8Array | null, SearchState | null]} The planes and the search that `#bitmap` shows. */
  #bitmapSource = [null, null];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Store} store
   * @param {ReplayPlayer} player
   * @param {Palette} palette
   */
  constructor(canvas, store, player, palette) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.store = store;
    this.player = player;
    this.palette = palette;
    this.loadTheme();
  }

  /** Reads the colors that the style sheet sets for light or dark. */
  loadTheme() {
    const style = getComputedStyle(this.canvas);
    for (const [name, rgb] of Object.entries(this.palette.rgb)) {
      const colors = new Uint8Array(4 * 256).map((_, offset) => (offset % 4 === 3 ? 255 : rgb[offset - (offset >> 2)]));
      for (const [role, index] of Object.entries(this.palette.roles)) {
        colors.set(
          (style.getPropertyValue(`--${role}`).match(/\w\w/g) ?? []).map((digits) => Number.parseInt(digits, 16)),
          4 * index,
        );
      }
      this.#colors.set(name, colors);
    }
    this.#bitmapSource = [null, null];
    this.theme = { background: style.getPropertyValue("--stage"), text: style.getPropertyValue("--muted") };
  }

  draw() {
    const { canvas, context, store } = this;
    const { frame, viewport, state } = store;
    const [width, height] = [viewport.width, viewport.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineCap: "round" });
    context.fillStyle = this.theme.background;
    context.fillRect(0, 0, viewport.width, viewport.height);
    if (!frame) return;
    const search = this.player.searchState;
    this.#drawSquares(frame, search);
    this.#drawAxes();
    this.#drawEdges(frame);
    if (search) this.#drawSearch(search);
    if (this.player.isPathVisible) this.#drawPath(frame);
    if (viewport.scale >= MIN_LABEL_SCALE) this.#drawLabels(frame, search);
    for (const goal of state.goals) this.#drawMarker(goal, "G");
    for (const start of state.starts) this.#drawMarker(start, "S");
    if (store.cursor) this.#strokeSquare(store.cursor, 1.5);
  }

  /** The radius of a start or a goal, in pixels. */
  get markerRadius() {
    return clamp(0.36 * this.store.viewport.scale, 10, 44);
  }

  /**
   * @param {Frame} frame
   * @param {SearchState | null} search
   */
  #updateBitmap(frame, search) {
    const { row, column, rowCount, columnCount, step } = frame.window;
    const [{ planes }, sampleCount, { roles }] = [frame, rowCount * columnCount, this.palette];
    if (this.#image.width !== columnCount || this.#image.height !== rowCount) {
      this.#image = new ImageData(columnCount, rowCount);
      Object.assign(this.#bitmap, { width: columnCount, height: rowCount });
    }
    const selectColor = (/** @type {number} */ color, /** @type {number} */ sample) => {
      if (!search || color === roles.wall || color === roles.water) return color;
      const sampleRow = row + step * Math.floor(sample / columnCount);
      const index = sampleRow * this.store.state.columnCount + column + step * (sample % columnCount);
      return search.queue.has(index) ? roles.frontier : search.distances.has(index) ? color : roles.open;
    };
    const indices = search ? planes.subarray(0, sampleCount).map(selectColor) : planes;
    const channels = this.#image.data;
    const [pixels, colors] = [channels, this.#colors.get(frame.palette) ?? channels].map(
      ({ buffer }) => new Uint32Array(buffer),
    );
    for (let sample = 0; sample < sampleCount; sample++) pixels[sample] = colors[indices[sample]];
    for (let sample = 0; sample < planes.length - sampleCount; sample++) {
      const factor = (256 - MAX_SHADE * planes[sampleCount + sample]) | 0;
      for (let offset = 4 * sample; offset < 4 * sample + 3; offset++)
        channels[offset] = (channels[offset] * factor) >> 8;
    }
    this.#bitmap.getContext("2d")?.putImageData(this.#image, 0, 0);
    this.#bitmapSource = [planes, search];
  }

  /**
   * @param {Frame} frame
   * @param {SearchState | null} search
   */
  #drawSquares(frame, search) {
    if (this.#bitmapSource[0] !== frame.planes || this.#bitmapSource[1] !== search) this.#updateBitmap(frame, search);
    const { context } = this;
    const { left, top, scale } = this.store.viewport;
    const { row, column, rowCount, columnCount, step } = frame.window;
    const [x, y] = [left + column * scale, top + row * scale];
    const width = Math.min(columnCount * step, this.store.state.columnCount - column) * scale;
    const height = Math.min(rowCount * step, this.store.state.rowCount - row) * scale;
    context.imageSmoothingEnabled = scale * step * devicePixelRatio < 1;
    context.drawImage(this.#bitmap, x, y, width, height);
    if (scale >= MIN_GRID_SCALE && step === 1) {
      context.fillStyle = "rgb(60 70 80 / 0.25)";
      for (let line = 1; line < rowCount; line++) context.fillRect(x, Math.round(y + line * scale), width, 1);
      for (let line = 1; line < columnCount; line++) context.fillRect(Math.round(x + line * scale), y, 1, height);
    }
    Object.assign(context, { strokeStyle: this.theme.text, lineWidth: 1 });
    context.strokeRect(left, top, this.store.state.columnCount * scale, this.store.state.rowCount * scale);
  }

  #drawAxes() {
    const { context } = this;
    const { viewport, state } = this.store;
    const intervals = [1, 2, 5].flatMap((digit) => [0, 1, 2, 3, 4, 5, 6, 7].map((power) => digit * 10 ** power));
    const minSpacing = state.isChess ? 0 : 10 + 8 * String(Math.max(state.rowCount, state.columnCount) - 1).length;
    const interval = Math.min(...intervals.filter((interval) => interval * viewport.scale >= minSpacing));
    const { row, column, rowCount, columnCount } = viewport.getVisibleWindow(state);
    Object.assign(context, { fillStyle: this.theme.text, font: `11px ${FONT_FAMILY}` });
    const labelY = state.isChess ? viewport.top + state.rowCount * viewport.scale + 12 : viewport.top - 10;
    for (let line = column - (column % interval); line < column + columnCount; line += interval) {
      context.fillText(state.isChess ? formatFile(line) : String(line), viewport.toCenter([0, line])[0], labelY);
    }
    for (let line = row - (row % interval); line < row + rowCount; line += interval) {
      const text = String(state.isChess ? state.rowCount - line : line);
      context.fillText(text, viewport.left - 13, viewport.toCenter([line, 0])[1], 22);
    }
  }

  /**
   * Draws each link as a dashed arrow, and each blocked move as a bar across it, just inside its first square.
   * @param {Frame} frame
   */
  #drawEdges({ links, blockedMoves }) {
    const [{ viewport }, arrows, bars] = [this.store, new Path2D(), new Path2D()];
    for (const [from, to] of links)
      addArrow(arrows, viewport.toCenter(from), viewport.toCenter(to), clamp(viewport.scale, 20, 60), true);
    for (const [from, to] of blockedMoves) {
      const [[x, y], angle] = [viewport.toCenter(from), Math.atan2(to[0] - from[0], to[1] - from[1])];
      const radius = 0.62 * viewport.scale;
      bars.moveTo(x + radius * Math.cos(angle - 0.75), y + radius * Math.sin(angle - 0.75));
      bars.lineTo(x + radius * Math.cos(angle + 0.75), y + radius * Math.sin(angle + 0.75));
    }
    Object.assign(this.context, { strokeStyle: BLACK, lineWidth: clamp(viewport.scale / 10, 1, 6) }).stroke(bars);
    this.context.setLineDash([8, 5]);
    this.#strokeWithCasing(arrows, 1);
    this.context.setLineDash([]);
  }

  /** @param {Frame} frame */
  #drawPath({ polylines, addedPads }) {
    const { viewport, state } = this.store;
    const [moves, wrappedMoves, stops] = [new Path2D(), new Path2D(), new Path2D()];
    for (const polyline of polylines) {
      moves.moveTo(...viewport.toCenter(polyline[0]));
      polyline.forEach((square, index) => {
        const previous = polyline[Math.max(index - 1, 0)];
        const wrapsRows = state.wrap !== "cols" && 2 * Math.abs(square[0] - previous[0]) > state.rowCount;
        const wrapsColumns = state.wrap !== "rows" && 2 * Math.abs(square[1] - previous[1]) > state.columnCount;
        if (state.wrap && (wrapsRows || wrapsColumns)) {
          wrappedMoves.moveTo(...viewport.toCenter(previous));
          wrappedMoves.lineTo(...viewport.toCenter(square));
          moves.moveTo(...viewport.toCenter(square));
        }
        moves.lineTo(...viewport.toCenter(square));
        if (viewport.scale >= MIN_LABEL_SCALE) addCircle(stops, viewport.toCenter(square), 0.34 * viewport.scale);
      });
    }
    this.context.setLineDash([2, 8]);
    this.#strokeWithCasing(wrappedMoves, 1.5);
    this.context.setLineDash([]);
    this.#strokeWithCasing(moves, clamp(viewport.scale / 12, 2, 5));
    this.#fillWithOutline(stops, WHITE, BLACK);
    const [pads, side] = [new Path2D(), Math.max(0.76 * viewport.scale, 5)];
    for (const [x, y] of addedPads.map((square) => viewport.toCenter(square))) {
      pads.roundRect(x - side / 2, y - side / 2, side, side, side / 6);
    }
    this.#fillWithOutline(pads, ADDED_PAD, BLACK);
  }

  /**
   * Draws an arrow from each reached square to its parent, and frames the current square.
   * @param {SearchState} search
   */
  #drawSearch({ parents, expansion }) {
    const { viewport } = this.store;
    const [links, newLinks] = [new Path2D(), new Path2D()];
    for (const [index, parent] of parents) {
      const [from, to] = [index, parent].map((end) => viewport.toCenter(this.player.toSquare(end)));
      const isNew = parent === expansion?.current.index;
      addArrow(isNew ? newLinks : links, from, to, viewport.scale, isNew);
    }
    Object.assign(this.context, { strokeStyle: BLACK, lineWidth: clamp(viewport.scale / 30, 1, 2) });
    this.context.stroke(links);
    this.#strokeWithCasing(newLinks, clamp(viewport.scale / 24, 1, 2.5));
    if (expansion) this.#strokeSquare(this.player.toSquare(expansion.current.index), 3);
  }

  /**
   * @param {Frame} frame
   * @param {SearchState | null} search
   */
  #drawLabels({ window, labels, costLabels, polylines, addedPads }, search) {
    const { context, store } = this;
    const { scale } = store.viewport;
    const stops = new Set(this.player.isPathVisible ? [...polylines.flat(), ...addedPads].map(String) : []);
    labels?.forEach((finalLabel, sample) => {
      /** @type {Square} */
      const square = [
        window.row + Math.floor(sample / window.columnCount),
        window.column + (sample % window.columnCount),
      ];
      const [x, y] = store.viewport.toCenter(square);
      const distance = search?.distances.get(square[0] * store.state.columnCount + square[1]);
      const label = search ? (distance === undefined ? null : formatDistance(distance)) : finalLabel;
      const [red, green, blue] = this.#image.data.subarray(4 * sample);
      const [textColor, costLabel] = [
        0.3 * red + 0.59 * green + 0.11 * blue > 125 ? BLACK : WHITE,
        costLabels?.[sample],
      ];
      const isCostCentered = !store.state.layer && !search;
      if (costLabel && !isCostCentered && scale >= 2 * MIN_LABEL_SCALE) {
        Object.assign(context, { fillStyle: textColor, font: `${Math.min(0.2 * scale, 13)}px ${FONT_FAMILY}` });
        context.fillText(`×${costLabel}`, x + 0.27 * scale, y + 0.38 * scale, 0.44 * scale);
      }
      const text = isCostCentered ? costLabel : label;
      if (!text) return;
      const fontSize = Math.min(scale * Math.min(0.46, 1.1 / text.length), 22);
      context.font = `600 ${fontSize}px ${FONT_FAMILY}`;
      context.fillStyle = stops.has(String(square)) ? BLACK : textColor;
      context.fillText(text, x, y + 0.05 * fontSize);
    });
  }

  /**
   * A start is a light circle, and a goal is a dark diamond.
   * @param {Square} square
   * @param {"S" | "G"} letter
   */
  #drawMarker(square, letter) {
    const [[x, y], radius, shape] = [this.store.viewport.toCenter(square), this.markerRadius, new Path2D()];
    if (letter === "S") addCircle(shape, [x, y], radius);
    else
      shape.addPath(
        new Path2D(
          `M${x} ${y - 1.3 * radius}l${1.3 * radius} ${1.3 * radius}L${x} ${y + 1.3 * radius}L${x - 1.3 * radius} ${y}z`,
        ),
      );
    const [fill, outline] = letter === "S" ? [WHITE, BLACK] : [BLACK, WHITE];
    this.#fillWithOutline(shape, fill, outline, 3);
    Object.assign(this.context, { fillStyle: outline, font: `800 ${1.2 * radius}px ${FONT_FAMILY}` });
    this.context.fillText(letter, x, y + 0.06 * radius);
  }

  /**
   * @param {Square} square
   * @param {number} width
   */
  #strokeSquare(square, width) {
    const [[x, y], side, outline] = [
      this.store.viewport.toCenter(square),
      Math.max(this.store.viewport.scale, 6),
      new Path2D(),
    ];
    outline.rect(x - side / 2, y - side / 2, side, side);
    this.#strokeWithCasing(outline, width);
  }

  /**
   * @param {Path2D} path
   * @param {number} width
   */
  #strokeWithCasing(path, width) {
    Object.assign(this.context, { strokeStyle: BLACK, lineWidth: width + 2.5 }).stroke(path);
    Object.assign(this.context, { strokeStyle: WHITE, lineWidth: width }).stroke(path);
  }

  /**
   * @param {Path2D} path
   * @param {string} fillStyle
   * @param {string} strokeStyle
   */
  #fillWithOutline(path, fillStyle, strokeStyle, lineWidth = 1.5) {
    Object.assign(this.context, { fillStyle, strokeStyle, lineWidth }).fill(path);
    this.context.stroke(path);
  }
}

/** @param {number} distance */
export function formatDistance(distance) {
  return String(Number.isInteger(distance) || distance >= 100 ? Math.round(distance) : Number(distance.toPrecision(3)));
}

/**
 * @param {Path2D} path
 * @param {[number, number]} center
 * @param {number} radius
 */
function addCircle(path, [x, y], radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * Adds an arrow that leaves both labels clear. Unless `isComplete`, it ends at the side of its first square.
 * @param {Path2D} path
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {number} scale
 * @param {boolean} isComplete
 */
function addArrow(path, [x, y], [targetX, targetY], scale, isComplete) {
  const angle = Math.atan2(targetY - y, targetX - x);
  const length = isComplete ? Math.hypot(targetX - x, targetY - y) - 0.36 * scale : 0.5 * scale;
  const [tipX, tipY, headLength] = [x + length * Math.cos(angle), y + length * Math.sin(angle), 0.12 * scale];
  path.moveTo(x + 0.26 * scale * Math.cos(angle), y + 0.26 * scale * Math.sin(angle));
  path.lineTo(tipX, tipY);
  for (const side of [angle - 0.5, angle + 0.5]) {
    path.moveTo(tipX, tipY);
    path.lineTo(tipX - headLength * Math.cos(side), tipY - headLength * Math.sin(side));
  }
}
