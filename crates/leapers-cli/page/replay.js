// The slider that replays the search, from the steps that the server has recorded.

/** @import {Store} from "./store.js" */
/** @import {Expansion, Replay, SearchState, Square} from "./types.js" */

import { coalesceCalls, sendRequest } from "./api.js";
import { createElement, getButton, getElement, getInput, setText, showError } from "./dom.js";
import { describeExpansion, describeLevel, IDLE_NARRATION } from "./narration.js";
import { formatDistance } from "./renderer.js";
import { clamp } from "./viewport.js";

const MAX_LISTED_ENTRIES = 40;
/** In milliseconds: the time that a whole replay aims at, and the bounds on that of one step. */
const [REPLAY_DURATION, MIN_INTERVAL, MAX_INTERVAL] = [20_000, 25, 600];

export class ReplayPlayer {
  /** @type {SearchState | null} In a replay square by square, the search at the current step. */
  searchState = null;
  isPathVisible = true;
  /** @type {Replay | null} Null while the finished search is shown. */
  #replay = null;
  #step = 0;
  #playTimer = 0;
  #slider = getInput("replay-step");

  /** @param {Store} store */
  constructor(store) {
    this.store = store;
    let revision = store.state.revision;
    store.subscribe(["state"], () => {
      // The replay ignores added pads, so it would contradict a bridge.
      getElement("replay").toggleAttribute("hidden", store.state.isBridge);
      if (this.#replay && store.state.isBridge) this.#finish();
      if (this.#replay && store.state.revision !== revision) this.#loadReplay();
      revision = store.state.revision;
    });
    this.#slider.addEventListener("input", () =>
      this.#seek(() => (this.#slider.valueAsNumber / Number(this.#slider.max)) * this.#lastStep),
    );
    getButton("replay-back").addEventListener("click", () => this.#seek((step) => (step ?? this.#lastStep) - 1));
    getButton("replay-forward").addEventListener("click", () => this.#seek((step) => (step ?? -1) + 1));
    getButton("replay-play").addEventListener("click", () => (this.#playTimer ? this.#pause() : this.#play()));
    getButton("replay-exit").addEventListener("click", () => {
      this.#finish();
      getButton("replay-play").focus();
    });
    this.#showStep(0);
  }

  #finish() {
    this.#pause();
    this.#replay = null;
    this.#showStep(0);
  }

  /**
   * @param {number} index
   * @returns {Square}
   */
  toSquare(index) {
    return [Math.floor(index / this.store.state.columnCount), index % this.store.state.columnCount];
  }

  get #lastStep() {
    return this.#replay?.expansions?.length ?? (this.#replay?.levels?.squareCounts.length ?? 2) - 1;
  }

  async #fetchReplay() {
    /** @type {{header: Replay} | null} */
    const reply = await sendRequest("replay");
    this.#replay = reply?.header ?? this.#replay;
  }

  /** After an edit, the replay stays at the same step of the new search. */
  #loadReplay = coalesceCalls(async () => {
    await this.#fetchReplay();
    this.#showStep(this.#step);
  }, showError);

  /** @param {(step: number | null) => number} selectStep Its argument is null if no replay was running. */
  async #seek(selectStep) {
    this.#pause();
    const step = this.#replay ? this.#step : null;
    if (!this.#replay) await this.#fetchReplay().catch(showError);
    this.#showStep(Math.round(selectStep(step)));
  }

  async #play() {
    await this.#seek((step) => (step === null || step === this.#lastStep ? 0 : step));
    if (!this.#replay) return;
    this.#pause();
    setText("replay-play", "Pause");
    const advance = () => (this.#step < this.#lastStep ? this.#showStep(this.#step + 1) : this.#pause());
    this.#playTimer = setInterval(advance, clamp(REPLAY_DURATION / this.#lastStep, MIN_INTERVAL, MAX_INTERVAL));
  }

  #pause() {
    clearInterval(this.#playTimer);
    this.#playTimer = 0;
    setText("replay-play", "Play");
  }

  /** @param {number} requestedStep */
  #showStep(requestedStep) {
    const [{ store }, replay, step] = [this, this.#replay, clamp(requestedStep, 0, this.#lastStep)];
    this.#step = step;
    this.searchState = store.frontier = null;
    this.isPathVisible = !replay;
    let narration = IDLE_NARRATION;
    if (replay?.expansions) {
      const toIndex = (/** @type {Square} */ [row, column]) => row * store.state.columnCount + column;
      const search = runExpansions(store.state.starts.map(toIndex), replay.expansions.slice(0, step));
      const goals = store.state.goals.map(toIndex);
      this.searchState = search;
      this.isPathVisible = goals.some((goal) => search.distances.has(goal) && !search.queue.has(goal));
      narration = describeExpansion(search, replay.isWeighted, goals, (index) =>
        store.formatSquare(this.toSquare(index)),
      );
    } else if (replay?.levels) {
      store.frontier = [(step - 1) * replay.levels.width, step * replay.levels.width];
      this.isPathVisible = step >= (replay.levels.goalLevel ?? Infinity);
      narration = describeLevel(replay.levels, replay.isWeighted, step);
    }
    // Until the steps are loaded, the slider has a nominal range and rests at its end.
    Object.assign(this.#slider, replay ? { max: Math.max(this.#lastStep, 1), value: step } : { max: 100, value: 100 });
    setText("replay-position", replay ? `${replay.levels ? "Level" : "Step"} ${step} of ${this.#lastStep}` : "");
    setText("narration", narration);
    getButton("replay-exit").hidden = !replay;
    this.#showQueue();
    store.updateView();
  }

  #showQueue() {
    const search = this.searchState;
    getElement("queue-panel").hidden = !search;
    if (!search) return;
    const getDistance = (/** @type {number} */ index) => search.distances.get(index) ?? 0;
    const entries = [...search.queue].sort((left, right) => getDistance(left) - getDistance(right));
    const newEntries = new Set(search.expansion?.relaxed.map((entry) => entry.index));
    const items = entries.slice(0, MAX_LISTED_ENTRIES).map((index) => {
      const item = createElement(
        "li",
        this.store.formatSquare(this.toSquare(index)),
        newEntries.has(index) ? "new" : "",
      );
      item.append(createElement("small", formatDistance(getDistance(index))));
      return item;
    });
    const omittedCount = entries.length - items.length;
    if (omittedCount > 0 || items.length === 0)
      items.push(createElement("li", omittedCount ? `${omittedCount} more` : "empty", "plain"));
    getElement("queue").replaceChildren(...items);
  }
}

/**
 * @param {number[]} starts
 * @param {Expansion[]} expansions
 * @returns {SearchState}
 */
function runExpansions(starts, expansions) {
  const [distances, parents, queue] = [new Map(starts.map((start) => [start, 0])), new Map(), new Set(starts)];
  for (const { current, relaxed } of expansions) {
    queue.delete(current.index);
    for (const { index, distance } of relaxed) {
      distances.set(index, distance);
      parents.set(index, current.index);
      queue.delete(index);
      queue.add(index);
    }
  }
  return { distances, parents, queue, expansion: expansions.at(-1) };
}
