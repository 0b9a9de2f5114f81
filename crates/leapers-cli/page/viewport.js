// The mapping between squares and the canvas, in CSS pixels.

/** @import {Square} from "./types.js" */
/** @typedef {{rowCount: number, columnCount: number}} BoardSize */

/** Pixels around a fitted board, for the axis labels. */
const MARGIN = 26;
const MAX_SCALE = 120;
/** Pixels for each square, from which it shows its value. */
export const MIN_LABEL_SCALE = 18;
const MAX_LABEL_COUNT = 8192;

export class Viewport {
  width = 1;
  height = 1;
  /** Pixels for each square. */
  scale = 1;
  /** The position of the board's top left corner. */
  left = 0;
  top = 0;
  /** Whether it shows the whole board, and so follows the canvas's size. */
  isFitted = true;

  /** @param {BoardSize} size */
  fit(size) {
    this.scale = this.#computeFittedScale(size);
    this.left = (this.width - this.scale * size.columnCount) / 2;
    this.top = (this.height - this.scale * size.rowCount) / 2;
    this.isFitted = true;
  }

  /**
   * Keeps the point at `x` and `y` fixed.
   * @param {BoardSize} size
   * @param {number} factor
   */
  zoom(size, factor, x = this.width / 2, y = this.height / 2) {
    const scale = clamp(this.scale * factor, this.#computeFittedScale(size) / 2, MAX_SCALE);
    const ratio = scale / this.scale;
    this.scale = scale;
    this.pan(size, (x - this.left) * (1 - ratio), (y - this.top) * (1 - ratio));
  }

  /**
   * Keeps part of the board visible.
   * @param {BoardSize} size
   * @param {number} deltaX
   * @param {number} deltaY
   */
  pan(size, deltaX, deltaY) {
    this.left = clamp(this.left + deltaX, MARGIN - this.scale * size.columnCount, this.width - MARGIN);
    this.top = clamp(this.top + deltaY, MARGIN - this.scale * size.rowCount, this.height - MARGIN);
    this.isFitted = false;
  }

  /**
   * Pans until `square` is visible.
   * @param {BoardSize} size
   * @param {Square} square
   */
  reveal(size, square) {
    const [x, y] = this.toCenter(square);
    const [deltaX, deltaY] = [clamp(x, MARGIN, this.width - MARGIN) - x, clamp(y, MARGIN, this.height - MARGIN) - y];
    if (!this.isFitted) this.pan(size, deltaX, deltaY);
  }

  /**
   * @param {Square} square
   * @returns {[x: number, y: number]}
   */
  toCenter([row, column]) {
    return [this.left + (column + 0.5) * this.scale, this.top + (row + 0.5) * this.scale];
  }

  /**
   * The square nearest to a point, and whether the point is on it.
   * @param {BoardSize} size
   * @param {number} x
   * @param {number} y
   * @returns {{square: Square, isOnBoard: boolean}}
   */
  findSquare(size, x, y) {
    const [row, column] = [Math.floor((y - this.top) / this.scale), Math.floor((x - this.left) / this.scale)];
    /** @type {Square} */
    const square = [clamp(row, 0, size.rowCount - 1), clamp(column, 0, size.columnCount - 1)];
    return { square, isOnBoard: square[0] === row && square[1] === column };
  }

  /** @param {BoardSize} size */
  getVisibleWindow(size) {
    const step = Math.max(1, Math.round(1 / this.scale));
    // Samples stay on the same squares while the view pans.
    const [firstRow, firstColumn] = this.findSquare(size, 0, 0).square;
    const [row, column] = [firstRow - (firstRow % step), firstColumn - (firstColumn % step)];
    const [lastRow, lastColumn] = this.findSquare(size, this.width, this.height).square;
    const [rowCount, columnCount] = [lastRow - row + 1, lastColumn - column + 1];
    const hasLabels = this.scale >= MIN_LABEL_SCALE && rowCount * columnCount <= MAX_LABEL_COUNT;
    return { row, column, rowCount, columnCount, step, hasLabels };
  }

  /** @param {BoardSize} size */
  #computeFittedScale({ rowCount, columnCount }) {
    const [width, height] = [this.width, this.height].map((side) => Math.max(side - 2 * MARGIN, MARGIN));
    return Math.min(width / columnCount, height / rowCount, MAX_SCALE);
  }
}

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
export function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}
