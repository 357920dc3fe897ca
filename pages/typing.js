// The box under the log, which takes a typed command and remembers the earlier ones.

import { byId } from "./dom.js";

/** @param {(line: string) => Promise<boolean>} send */
export function listenForLines(send) {
  const input = /** @type {HTMLInputElement} */ (byId("line"));
  /** @type {string[]} */
  const history = [];
  let recalled = 0;
  byId("typing").addEventListener("submit", async (event) => {
    event.preventDefault();
    const line = input.value;
    if (line.trim() === "") return;
    recalled = history.push(line);
    input.value = "";
    // A line with a slip in it comes back, to be corrected.
    if (!(await send(line)) && input.value === "") input.value = line;
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step || recalled + step < 0 || recalled + step > history.length) return;
    event.preventDefault();
    recalled += step;
    input.value = history[recalled] ?? "";
  });
}
