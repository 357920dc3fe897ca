// Draws the whole of a fight, and its heading, menu and log.

import { drawCards } from "./card.js";
import { button, byId, download, element, fill } from "./dom.js";
import { dialog } from "./form.js";
import { showKeys } from "./keys.js";
import { drawOrder } from "./order.js";
import { logLines, standing } from "./parts.js";
import { drawQuestion, goOn } from "./question.js";
import { time } from "./timer.js";

let shownTurn = 0;

/** @typedef {<T>(name: string, body?: object) => Promise<Answer<T>>} Request */

/**
 * @param {Desk} desk
 * @param {string} players
 * @param {Request} request
 */
function menu({ fight, send }, players, request) {
  /** @type {(what: string, name: string) => () => Promise<void>} */
  const save = (what, name) => async () => {
    const { value } = await request("export", { text: what });
    if (typeof value === "string") download(name, value);
  };
  const leave = () => request("close");
  const unsaved = element("p", {}, "This fight is not being saved, so it will be lost.");
  const items = element(
    "div",
    { click: () => fold.removeAttribute("open") },
    element("a", { href: players, target: "_blank" }, "Players’ screen"),
    element("a", { href: "workshop.html", target: "_blank" }, "Workshop"),
    button("Keys", showKeys),
    button("Download the log", save("log", "fight.md")),
    button("Download the survivors", save("survivors", "survivors.csv")),
    !fight.over && button("End the fight", () => send("end")),
    button("Leave this fight", () =>
      fight.save || fight.over ? leave() : dialog("Leave this fight?", unsaved, leave),
    ),
    element("small", {}, fight.save ? `Saved in ${fight.save}` : "Not saved"),
  );
  /** @type {HTMLElement} */
  const fold = element(
    "details",
    { class: "menu", "data-key": "menu" },
    element("summary", { class: "button" }, "Menu"),
    items,
  );
  return fold;
}

/** @param {Fight} fight */
function nextLabel({ started, question }) {
  if (!question) return started ? "Next turn" : "Start";
  return question.rolls || question.field ? "Go on" : `Go on: ${question.default}`;
}

/**
 * @param {Desk} desk
 * @param {string} players
 * @param {Request} request
 */
export function drawFight(desk, players, request) {
  const { fight, send } = desk;
  const log = byId("log");
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  const count =
    fight.count !== null &&
    fight.slots.every((it) => it.state !== "now" || it.count !== fight.count || fight.round === null);
  fill(byId("title"), fight.title);
  fill(
    byId("standing"),
    fight.started && standing(fight),
    count && element("span", { class: "counter" }, "count ", element("b", {}, fight.count)),
    fight.over && element("strong", {}, "The fight is over"),
  );
  fill(
    byId("controls"),
    menu(desk, players, request),
    button("Undo", () => send("undo"), { "data-repeats": true }),
    button("Redo", () => send("redo"), { "data-repeats": true, disabled: !fight.can_redo }),
    button(nextLabel(fight), () => goOn(desk), {
      class: "main",
      id: "next",
      "data-key": "next",
      "aria-keyshortcuts": "n",
      disabled: fight.over,
    }),
  );
  drawQuestion(desk);
  drawOrder(desk);
  drawCards(desk);
  fill(
    log,
    fight.log.map((entry) => logLines(entry.lines)),
  );
  if (isAtEnd) log.scrollTop = log.scrollHeight;
  const [order, now] = [byId("order"), document.querySelector(".row.now")];
  if (fight.turn !== shownTurn && now instanceof HTMLElement) {
    // On a narrow screen the order scrolls by itself, so that the actions stay in reach.
    if (order.scrollHeight > order.clientHeight) order.scrollTop = now.offsetTop - order.clientHeight / 3;
    else now.scrollIntoView({ block: "nearest" });
  }
  shownTurn = fight.turn;
  time(fight.acting === null ? null : fight.seconds, String(fight.turn));
}
