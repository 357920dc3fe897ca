// Draws the whole of a fight, and its heading, menu and log.

import { drawCards } from "./card.js";
import { button, byId, download, element, fill } from "./dom.js";
import { dialog } from "./form.js";
import { showKeys } from "./keys.js";
import { ask } from "./link.js";
import { drawOrder } from "./order.js";
import { logLines, standing } from "./parts.js";
import { drawQuestion, goOn } from "./question.js";
import { countDown } from "./timer.js";

let shownTurn = 0;

/**
 * @param {Desk} desk
 * @param {TableState} state
 * @param {(problems: Problem[]) => void} notify
 */
function menu(desk, { players, save }, notify) {
  const { fight, command, press } = desk;
  /** @type {(what: Export, name: string) => () => Promise<void>} */
  const exporter = (what, name) => async () => {
    const { found, problems } = await ask({ ask: "export", what });
    if (found?.text === undefined) notify(problems);
    else download(name, found.text);
  };
  const leave = () => press("quit");
  const unsaved = element("p", {}, "This fight is not being saved, so it will be lost.");
  const items = element(
    "div",
    { click: () => fold.removeAttribute("open") },
    element("a", { href: players, target: "_blank" }, "Players’ screen"),
    element("a", { href: "workshop.html", target: "_blank" }, "Workshop"),
    button("Keys", () => showKeys(desk)),
    button("Download the log", exporter("log", "fight.md")),
    button("Download the survivors", exporter("survivors", "survivors.csv")),
    !fight.over && button("End the fight", () => command({ verb: "end" })),
    button("Leave this fight", () => (save || fight.over ? leave() : dialog("Leave this fight?", unsaved, leave))),
    element("small", {}, save ? `Saved in ${save}` : "Not saved"),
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
  return question.form.kind === "choice" ? `Go on: ${question.form.default}` : "Go on";
}

/**
 * @param {Desk} desk
 * @param {TableState} state
 * @param {(problems: Problem[]) => void} notify
 */
export function drawFight(desk, state, notify) {
  const { fight, press } = desk;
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
    menu(desk, state, notify),
    button("Undo", () => press("undo"), { "data-repeats": true }),
    button("Redo", () => press("redo"), { "data-repeats": true, disabled: !fight.can_redo }),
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
  countDown(fight.countdown);
}
