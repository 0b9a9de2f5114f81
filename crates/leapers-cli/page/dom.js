// Access to the page's elements. All text is set through `textContent`, so text from a file is never markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function getElement(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no element #${id}`);
  return /** @type {T} */ (element);
}

/** @param {string} id */
export const getInput = (id) => getElement(id, HTMLInputElement);
/** @param {string} id */
export const getSelect = (id) => getElement(id, HTMLSelectElement);
/** @param {string} id */
export const getButton = (id) => getElement(id, HTMLButtonElement);

/**
 * An unchanged text is not set again, which would repeat it in a screen reader and clear a selection.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const element = getElement(id);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} tagName
 * @param {string} text
 * @param {string} [className]
 */
export function createElement(tagName, text, className = "") {
  return Object.assign(document.createElement(tagName), { textContent: text, className });
}

/**
 * An empty `text` hides the message.
 * @param {string} text
 * @param {"error" | "notice"} [kind]
 */
export function showMessage(text, kind = "notice") {
  setText("message-text", text);
  Object.assign(getElement("message"), { hidden: !text, className: kind });
}

/** @param {unknown} error */
export function showError(error) {
  showMessage(capitalize(error instanceof Error ? error.message : String(error)), "error");
}

/**
 * A file's name at the start stays as it is.
 * @param {string} text
 */
export function capitalize(text) {
  return /^[a-z]+ /.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
}

/**
 * @param {number | string} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${String(count) === "1" ? "" : "s"}`;
}
