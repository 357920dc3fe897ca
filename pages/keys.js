// Shortcuts. Where Improved Initiative has a key for something, it is the same here.

import * as deeds from "./deeds.js";
import { byId, element } from "./dom.js";
import { dialog } from "./form.js";
import { why } from "./order.js";
import { rows } from "./parts.js";
import { goOn } from "./question.js";

/** @typedef {(desk: Desk) => unknown} Press */

/** @type {(press: Press) => Press} */
const aimed = (press) => (desk) => deeds.targets(desk).length > 0 && press(desk);

/**
 * It does nothing under rules that have no such command.
 * @param {string} name
 */
function command(name) {
  return aimed((desk) =>
    desk.fight.controls.actions
      .filter((it) => it.name === name && it.each_target)
      .forEach((it) => deeds.command(desk, it)),
  );
}

/**
 * @param {1 | -1} step
 * @returns {Press}
 */
const tick = (step) => (desk) => {
  const names = rows(desk.fight).flatMap((row) => (row.isOwn ? row.name : []));
  const at = names.indexOf(deeds.targets(desk)[0]?.name);
  if (names.length > 0) desk.select([names[(at + step + names.length) % names.length]]);
};

/** @type {Press} */
function askWhy(desk) {
  const row = rows(desk.fight).find((it) => it.creature === deeds.targets(desk)[0]);
  return row && why(desk, row);
}

/** @type {[string, string, Press][]} */
const KEYS = [
  ["n", "Next turn, or take the usual answer", goOn],
  ["alt+n", "Undo", (desk) => desk.send("undo")],
  ["ctrl+z", "Undo", (desk) => desk.send("undo")],
  ["ctrl+y", "Redo", (desk) => desk.send("redo")],
  ["j", "Select the one below", tick(1)],
  ["k", "Select the one above", tick(-1)],
  ["t", "Damage", command("damage")],
  ["l", "Heal", command("heal")],
  ["alt+t", "Temporary hit points", command("temp")],
  ["g", "Add an effect", aimed(deeds.addEffect)],
  ["h", "Hide or reveal", aimed(deeds.toggleHidden)],
  ["y", "Note", aimed(deeds.note)],
  ["e", "Edit", aimed(deeds.edit)],
  ["w", "Why it has its place", askWhy],
  ["alt+j", "Move down", aimed((desk) => deeds.shift(desk, 1))],
  ["alt+k", "Move up", aimed((desk) => deeds.shift(desk, -1))],
  ["alt+i", "Move to a count", aimed(deeds.placeAt)],
  ["alt+q", "Add a combatant", deeds.add],
  ["delete", "Remove whoever is selected", (desk) => desk.selected.length > 0 && deeds.remove(desk)],
  ["/", "Type a command", () => byId("line").focus()],
  ["?", "These keys", showKeys],
];

export function showKeys() {
  const each = KEYS.map(([key, does]) => [element("dt", {}, element("kbd", {}, key)), element("dd", {}, does)]);
  dialog("Keys", element("dl", { class: "keys" }, each), null);
}

/**
 * @param {() => Desk | null} currentDesk
 * @param {() => void} dismiss
 */
export function listenForKeys(currentDesk, dismiss) {
  document.addEventListener("keydown", (event) => {
    const desk = currentDesk();
    if (!desk || document.querySelector("dialog")) return;
    const typing =
      event.target instanceof HTMLElement && event.target.matches("input:not([type=checkbox]), select")
        ? event.target
        : null;
    if (event.key === "Escape") {
      typing?.blur();
      dismiss();
      document.querySelector(".menu")?.removeAttribute("open");
      return desk.select([]);
    }
    // With Alt held, a Mac types another letter.
    const letter = event.altKey ? event.code.replace("Key", "") : event.key;
    const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.altKey ? "alt+" : ""}${letter.toLowerCase()}`;
    const found = KEYS.find(([known]) => known === key);
    if (!found || typing) return;
    event.preventDefault();
    if (!event.repeat) found[2](desk);
  });
}
