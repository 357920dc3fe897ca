// The DM's list of slots: tick, drag, or ask why.

import { add } from "./deeds.js";
import { button, byId, element, fill } from "./dom.js";
import { quoted, showText } from "./form.js";
import { badge, effectText, gauge, rowClass, rows } from "./parts.js";

/** @typedef {ReturnType<typeof rows<Combatant>>[number]} Row */

/** The row that is being dragged. */
let dragged = { name: "", at: 0 };

/**
 * @param {Desk} desk
 * @param {Row} row
 */
export function why({ fight, send }, { name, creature }) {
  const owner = creature?.name ?? fight.combatants.find((it) => it.side === name)?.side;
  return owner
    ? send(`why ${quoted(owner)}`)
    : showText(`why ${name}`, "Nobody holds this slot. The rules put it here.");
}

/**
 * @param {Desk} desk
 * @param {Row} row
 * @param {number} at
 */
function draw(desk, row, at) {
  const { selected, select, send, fight } = desk;
  const { creature, slot } = row;
  const name = creature?.name ?? "";
  const isTicked = selected.includes(name);
  const toggle = () => select(isTicked ? selected.filter((it) => it !== name) : [...selected, name]);
  /** @param {MouseEvent} event */
  const click = (event) => {
    if (!creature || (event.target instanceof Element && event.target.closest("button, input"))) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) toggle();
    else select(isTicked && selected.length === 1 ? [] : [name]);
  };
  const drag = {
    draggable: slot && row.isOwn && "true",
    dragstart: () => (dragged = { name, at }),
    dragend: () => (dragged.name = ""),
    dragover: (/** @type {DragEvent} */ event) => dragged.name && slot && creature && event.preventDefault(),
    drop: () =>
      dragged.name !== name &&
      send(`place ${quoted(dragged.name)} ${dragged.at > at ? "before" : "after"} ${quoted(name)}`),
  };
  const isJoined = Boolean(slot?.together) && slot?.together === fight.slots[at - 1]?.together;
  const own = row.isOwn ? creature : null;
  const chips = own?.effects.map((effect) => element("span", { class: "chip" }, effectText(effect)));
  const count = isJoined ? "&" : (slot?.card ?? slot?.count ?? (slot ? "·" : "?"));
  return element(
    "li",
    {
      class: `${rowClass(row)}${isTicked && own ? " ticked" : ""}`,
      "aria-current": slot?.state === "now" && "step",
      click,
      ...drag,
    },
    own
      ? element("input", { type: "checkbox", "aria-label": `Select ${name}`, checked: isTicked, change: toggle })
      : element("span"),
    button(count, () => why(desk, row), {
      class: "count",
      "aria-label": `Why ${row.name} is here`,
      title: "Why here?",
    }),
    element(
      "span",
      { class: "who" },
      element("span", { class: "name" }, row.name),
      badge(row),
      own?.hidden && element("span", { class: "badge veiled" }, "hidden"),
      chips,
    ),
    element("span", { class: "health" }, own?.gauges.map(gauge)),
  );
}

/** @param {Desk} desk */
export function drawOrder(desk) {
  const list = element(
    "ol",
    {},
    rows(desk.fight).map((row, at) => draw(desk, row, at)),
  );
  const heading = element(
    "div",
    { class: "heading" },
    element("h2", {}, "Order"),
    button("Add", () => add(desk), { "aria-label": "Add a combatant" }),
  );
  fill(byId("order"), heading, list);
}
