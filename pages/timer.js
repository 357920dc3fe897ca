// Counts down the seconds that some rules allow for a turn. It only shows them.

import { byId } from "./dom.js";

let turn = "";
let deadline = 0;

function draw() {
  const timer = byId("timer");
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  const text = left > 0 ? `${left} s` : "Time";
  if (timer.textContent !== text) timer.textContent = text;
  timer.classList.toggle("short", left <= 5);
}

/**
 * @param {number | null} seconds None while nobody is acting.
 * @param {string} whichTurn The count starts again when this changes.
 */
export function time(seconds, whichTurn) {
  byId("timer").hidden = seconds === null;
  if (whichTurn !== turn) deadline = Date.now() + 1000 * (seconds ?? 0);
  turn = seconds === null ? "" : whichTurn;
  draw();
}

setInterval(draw, 250);
