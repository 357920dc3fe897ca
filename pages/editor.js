// A text area with numbered lines, and its errors underlined on a layer behind it.

import { byId, element, fill } from "./dom.js";

export const source = /** @type {HTMLTextAreaElement} */ (byId("source"));

/**
 * The layer behind also gives the text area its size, so the two never scroll apart.
 * @param {Problem[]} problems
 */
export function underline(problems) {
  let start = 0;
  const lines = source.value.split("\n").map((line) => {
    const [from, to] = [start, start + line.length];
    start = to + 1;
    const found = problems.find(({ extent }) => extent && extent[0] <= to && extent[1] >= from);
    if (!found?.extent) return element("div", {}, line);
    const [left, right] = found.extent.map((at) => Math.max(0, at - from));
    const mark = element("mark", {}, line.slice(left, right) || " ");
    return element("div", { class: found.severity }, line.slice(0, left), mark, line.slice(right));
  });
  fill(byId("marks"), lines);
}

/** @param {number} line */
export function goToLine(line) {
  const start = source.value
    .split("\n")
    .slice(0, line - 1)
    .reduce((sum, text) => sum + text.length + 1, 0);
  goTo([start, start], line);
}

/**
 * @param {[number, number]} extent
 * @param {number} line
 */
export function goTo([start, end], line) {
  source.focus({ preventScroll: true });
  source.setSelectionRange(start, end);
  byId("marks").children[line - 1]?.scrollIntoView({ block: "center" });
  byId("editor").scrollLeft = 0;
}

/**
 * Replaces all the text in a way that Ctrl-Z can take back.
 * @param {string} text
 */
export function replaceText(text) {
  // Behind a dialog the text area cannot take the focus, and so would keep no history.
  document.querySelector("dialog")?.close();
  source.focus({ preventScroll: true });
  source.select();
  if (!document.execCommand("insertText", false, text)) {
    source.value = text;
    source.dispatchEvent(new Event("input"));
  }
  goTo([0, 0], 1);
}

source.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = source.value.slice(0, source.selectionStart).split("\n").at(-1) ?? "";
  const indent = (/^[ \t]*/.exec(line)?.[0] ?? "") + (line.trimEnd().endsWith("{") ? "  " : "");
  if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
});
