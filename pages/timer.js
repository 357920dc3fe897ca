// Counts down the seconds that some rules allow for a turn, by the app's clock. It only shows them.

import { byId } from "./dom.js";

/** How far the app's clock is ahead of this device's. */
let ahead = 0;
let deadline = 0;

function draw() {
  const timer = byId("timer");
  const left = Math.max(0, Math.ceil((deadline - Date.now() - ahead) / 1000));
  const text = left > 0 ? `${left} s` : "Time";
  if (timer.textContent !== text) timer.textContent = text;
  timer.classList.toggle("short", left <= 5);
}

/** @param {number} time */
export function setClock(time) {
  ahead = time - Date.now();
}

/** @param {Countdown | null} countdown */
export function countDown(countdown) {
  byId("timer").hidden = countdown === null;
  deadline = countdown ? countdown.began + 1000 * countdown.seconds : 0;
  draw();
}

setInterval(draw, 250);
