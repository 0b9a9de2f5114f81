// The sentences that explain each step of a replay.

/** @import {Levels, SearchState} from "./types.js" */

import { formatCount } from "./dom.js";
import { formatDistance } from "./renderer.js";

export const IDLE_NARRATION =
  "The search spreads from the start, nearest squares first. Press Play or drag the slider to watch it, forwards or backwards.";

/**
 * @param {SearchState} search
 * @param {boolean} isWeighted
 * @param {number[]} goals
 * @param {(index: number) => string} formatSquare
 */
export function describeExpansion({ expansion, queue, distances }, isWeighted, goals, formatSquare) {
  if (!expansion) {
    const method = isWeighted
      ? "Moves differ in cost, so this is Dijkstra's algorithm: its queue keeps the square with the least distance at the front."
      : "This is breadth-first search: squares join the back of a queue and leave from the front, so nearer squares always leave first.";
    return `${method} At first the queue holds only the ${queue.size > 1 ? "starts" : "start"}, at distance 0.`;
  }
  const { current, relaxed } = expansion;
  const sentences = [
    `${formatSquare(current.index)} leaves the queue, at distance ${formatDistance(current.distance)}.`,
  ];
  if (relaxed.length === 0) {
    sentences.push(
      isWeighted
        ? "None of its moves shortens a known distance."
        : "It has no move to a square that is still unreached.",
    );
  } else {
    const arrows = "the queue, with an arrow back to this parent.";
    sentences.push(
      isWeighted
        ? `Its moves give ${formatCount(relaxed.length, "square")} a first or a shorter distance. Each is sorted into ${arrows}`
        : `Its moves reach ${formatCount(relaxed.length, "new square")}, at distance ${current.distance + 1}. Each joins the back of ${arrows}`,
    );
  }
  if (goals.includes(current.index))
    sentences.push("This is the goal: its parent links lead back to the start by a shortest path.");
  if (queue.size === 0) {
    const isGoalReached = goals.some((goal) => distances.has(goal));
    sentences.push(
      `The queue is empty, so the search is over${isGoalReached ? "" : ", and the goal cannot be reached"}.`,
    );
  }
  return sentences.join(" ");
}

/**
 * @param {Levels} levels
 * @param {boolean} isWeighted
 * @param {number} level
 */
export function describeLevel({ width, squareCounts, goalLevel }, isWeighted, level) {
  if (level === 0) {
    return `${isWeighted ? "Dijkstra's algorithm" : "Breadth-first search"} begins at distance 0. The board is large, so each step shows a whole level of squares.`;
  }
  const [low, high] = [(level - 1) * width, level * width].map(formatDistance);
  const reachedCount = squareCounts.slice(0, level + 1).reduce((sum, count) => sum + count);
  const sentences = [
    `${squareCounts[level] > 0 ? `The frontier has ${formatCount(squareCounts[level], "square")},` : "No square is"} ${width === 1 ? `at distance ${high}` : `at distances above ${low} and up to ${high}`}.`,
    `All nearer squares are final, and ${reachedCount.toLocaleString("en")} are reached so far.`,
  ];
  if (level === goalLevel) sentences.push("The frontier has reached the goal, so a shortest path is known.");
  if (level === squareCounts.length - 1) {
    sentences.push(
      `No move leads to a new square, so the search is over${goalLevel === null ? ", and the goal cannot be reached" : ""}.`,
    );
  }
  return sentences.join(" ");
}
