// The text around the board: the answer, the legend, and the square under the cursor.

/** @import {ReplayPlayer} from "./replay.js" */
/** @import {Store} from "./store.js" */
/** @import {Palette, SquareInfo} from "./types.js" */

import { coalesceCalls, sendRequest } from "./api.js";
import { capitalize, formatCount, getElement, setText, showError } from "./dom.js";

const LAYER_VALUE_NAMES = {
  distances: "",
  nearest: "nearest start",
  counts: "shortest paths",
  components: "component",
};

/** The palette indices with a role that `planes` has, which takes a while to find. */
let presentColors = { planes: /** @type {Uint8Array | null} */ (null), roles: new Set() };

/**
 * @param {Store} store
 * @param {ReplayPlayer} player
 * @param {Palette} palette
 */
export function bindSummary(store, player, palette) {
  const stops = [0, 1, 2, 3, 4, 5, 6, 7, 8].map((stop) => 3 * Math.round((stop / 8) * (palette.gradientLength - 1)));
  const colors = stops.map((offset) => `rgb(${palette.rgb.Distances.slice(offset, offset + 3).join(" ")})`);
  getElement("gradient").style.background = `linear-gradient(to right, ${colors.join(", ")})`;
  store.subscribe(["frame", "count"], () => showAnswer(store));
  store.subscribe(["frame"], () => showLegend(store, player, palette));
  store.subscribe(
    ["cursor", "count"],
    coalesceCalls(() => showSquare(store), showError),
  );
}

/** @param {Store} store */
function showAnswer(store) {
  const { frame, state, pathCount } = store;
  if (!frame) return;
  const { error, moveCount, distance, unit, bridge } = frame.answer;
  const from = state.starts.length > 1 ? "the nearest start" : store.formatSquare(state.starts[0]);
  const to = state.goals.length > 1 ? "the nearest goal" : store.formatSquare(state.goals[0]);
  const moves = formatCount(moveCount ?? 0, state.isSmooth ? "segment" : "move");
  let [headline, detail] = [
    `${unit ? `${capitalize(`${unit} ${distance}`)}, in ${moves},` : moves} from ${from} to ${to}`,
    "",
  ];
  if (error) {
    [headline, detail] = ["No answer", capitalize(error)];
  } else if (moveCount === undefined) {
    headline = `No path from ${from} to ${to}`;
    detail = state.hasWater && !state.isBridge ? "Try “Add pads on water”, under Board." : "";
  } else if (bridge) {
    headline = `${formatCount(bridge.added, "added pad")} and ${moves} from ${from} to ${to}`;
    detail = `${formatCount(bridge.routes, "such path")}; ${formatCount(bridge.placements, "placement")} of that many pads`;
  } else if (pathCount?.revision === frame.revision && pathCount.count && !state.isSmooth) {
    detail = pathCount.count === "1" ? "The only shortest path" : `One of ${pathCount.count} shortest paths`;
  }
  setText("answer", headline);
  setText("answer-detail", detail);
}

/**
 * @param {Store} store
 * @param {ReplayPlayer} player
 * @param {Palette} palette
 */
function showLegend({ frame, frontier, state }, player, { roles }) {
  if (!frame) return;
  const { scale, layerError, planes, window } = frame;
  const colors = planes.subarray(0, window.rowCount * window.columnCount);
  if (presentColors.planes !== planes)
    presentColors = { planes, roles: new Set(Object.values(roles).filter((color) => colors.includes(color))) };
  getElement("scale").hidden = !scale?.range;
  setText(
    "scale-unit",
    scale
      ? scale.range
        ? scale.unit.replace("jumps", "moves")
        : `One color for each ${LAYER_VALUE_NAMES[state.layer ?? "nearest"]}`
      : "",
  );
  setText("scale-min", scale?.range?.[0] ?? "");
  setText("scale-max", scale?.range ? `${scale.range[1]}${scale.outliers ? "+" : ""}` : "");
  setText("layer-error", layerError ? capitalize(layerError) : "");
  const isReplaying = Boolean(frontier || player.searchState);
  const visibleKeys = {
    wall: presentColors.roles.has(roles.wall),
    water: presentColors.roles.has(roles.water),
    unreached: !isReplaying && presentColors.roles.has(roles.unreached),
    open: isReplaying || state.isBridge,
    frontier: isReplaying,
    pad: frame.addedPads.length > 0,
    cost: state.hasCosts,
    link: frame.links.length > 0,
    blocked: frame.blockedMoves.length > 0,
    wrap: Boolean(state.wrap),
  };
  for (const [key, isVisible] of Object.entries(visibleKeys))
    getElement(`key-${key}`).toggleAttribute("hidden", !isVisible);
  setText("key-open", isReplaying ? "not yet reached" : "pad");
  setText("key-frontier", frontier ? "frontier" : "in the queue");
}

/** @param {Store} store */
async function showSquare(store) {
  const { cursor, state } = store;
  // A request for each square of a drag would slow the picture.
  if (cursor && store.isDragging) return setText("readout", `row ${cursor[0]}, column ${cursor[1]}`);
  /** @type {{header: SquareInfo} | null} */
  const reply = cursor && (await sendRequest("square", cursor));
  if (!cursor || !reply) return setText("readout", "");
  const { isOpen, isWater, cost, height, point, distance, value } = reply.header;
  const valueName = state.layer && LAYER_VALUE_NAMES[state.layer];
  const parts = [
    `${state.isChess ? `${store.formatSquare(cursor)}: ` : ""}row ${cursor[0]}, column ${cursor[1]}`,
    point && `x ${point[0]}, y ${point[1]}`,
    isWater ? "water" : !isOpen && "wall",
    isOpen && !state.isBridge && (distance === null ? "unreached" : `distance ${distance}`),
    cost && `cost ${cost}`,
    height && `height ${height}`,
    valueName && value && `${valueName} ${value}`,
  ];
  setText("readout", parts.filter(Boolean).join(" · "));
}
