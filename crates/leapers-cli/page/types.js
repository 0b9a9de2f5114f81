// The messages between the page and the server. Only the type checker reads this file.

/** @typedef {[row: number, column: number]} Square */
/** @typedef {"distances" | "nearest" | "counts" | "components"} LayerName */
/** @typedef {"wall" | "water" | "cost" | "erase"} Brush */

/**
 * @typedef {object} DocumentState
 * @property {number} revision
 * @property {number} rowCount
 * @property {number} columnCount
 * @property {string} piece Its name and options, such as `king; lengths=2,3; walk`.
 * @property {string | null} wrap
 * @property {Square[]} starts
 * @property {Square[]} goals
 * @property {LayerName | null} layer
 * @property {boolean} isBridge
 * @property {boolean} isSmooth
 * @property {boolean} isChess
 * @property {boolean} hasCosts
 * @property {boolean} hasElevation
 * @property {boolean} hasWater
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {string} command
 * @property {string[]} unsavedFiles The files that `command` needs, which only the server holds.
 * @property {string[]} savableFiles Each is also the route that returns it.
 * @property {Contest | null} contest
 */

/**
 * @typedef {object} Contest
 * @property {string[]} candidates The problems whose input format the text has.
 * @property {string} problem
 * @property {number} index
 * @property {number} caseCount
 * @property {string | null} output
 * @property {boolean} isEdited
 */

/**
 * @typedef {{type: "moveStart" | "moveGoal", index: number, square: Square}
 *   | {type: "toggleStart", square: Square}
 *   | {type: "paint", brush: Brush, from: Square, to: Square, radius: number, cost: string}
 *   | {type: "resize", rowCount: number, columnCount: number}
 *   | {type: "setPiece", piece: string}
 *   | {type: "setWrap", wrap: string | null}
 *   | {type: "setLayer", layer: string | null}
 *   | {type: "setPathOptions", isBridge: boolean, isSmooth: boolean}
 *   | {type: "selectCase", problem: string | null, index: number}
 *   | {type: "clear" | "undo" | "redo"}} Action
 */

/**
 * Every `step`-th square of a rectangle. A request counts its squares, and a frame counts its samples.
 * @typedef {{row: number, column: number, rowCount: number, columnCount: number, step: number}} SampleWindow
 */
/** @typedef {SampleWindow & {hasLabels: boolean, frontier: [number, number] | null, planesKey?: string}} FrameRequest */

/**
 * @typedef {object} Answer It is empty if there is no path.
 * @property {string} [error]
 * @property {number} [moveCount]
 * @property {string} [distance]
 * @property {string | null} [unit] It is null if the distance counts moves.
 * @property {{added: number, routes: string, placements: string}} [bridge]
 */

/**
 * @typedef {object} Frame
 * @property {number} revision
 * @property {SampleWindow} window
 * @property {Uint8Array} planes A palette index for each sample and then, with costs or heights, a shade for each.
 * @property {string} planesKey Frames with equal keys have the same planes, which are sent only once.
 * @property {PaletteName} palette
 * @property {[from: Square, to: Square][]} links
 * @property {[from: Square, to: Square][]} blockedMoves
 * @property {(string | null)[] | null} labels
 * @property {(string | null)[] | null} costLabels
 * @property {{unit: string, range: [string, string] | null, outliers: string | null} | null} scale
 * @property {string | null} layerError
 * @property {Answer} answer
 * @property {Square[][]} polylines The visible parts of the path.
 * @property {Square[]} addedPads
 */

/**
 * @typedef {object} SquareInfo
 * @property {boolean} isOpen
 * @property {boolean} isWater
 * @property {string | null} cost
 * @property {string | null} height
 * @property {[x: string, y: string] | null} point The map coordinates of its center.
 * @property {string | null} distance
 * @property {string | null} value That of the layer.
 */

/** @typedef {{index: number, distance: number}} QueueEntry */
/** @typedef {{current: QueueEntry, relaxed: QueueEntry[]}} Expansion */
/** @typedef {{width: number, squareCounts: number[], goalLevel: number | null}} Levels */
/** @typedef {{isWeighted: boolean, expansions?: Expansion[], levels?: Levels}} Replay */

/**
 * The state of a search after some of its expansions.
 * @typedef {object} SearchState
 * @property {Map<number, number>} distances By the index of a square.
 * @property {Map<number, number>} parents
 * @property {Set<number>} queue In order of insertion.
 * @property {Expansion | undefined} expansion The latest one.
 */

/** @typedef {"unreached" | "wall" | "water" | "open" | "frontier"} ColorRole */
/** @typedef {"Distances" | "Labels" | "Relief"} PaletteName */
/** @typedef {{rgb: Record<PaletteName, number[]>, gradientLength: number, roles: Record<ColorRole, number>}} Palette */

export {};
