// What the acting creature can do, and what can be done to whoever is ticked.

import * as deeds from "./deeds.js";
import { button, byId, element, fill, spoken } from "./dom.js";
import { addEffect, editableChips } from "./effects.js";
import { askFor, field } from "./form.js";
import { fitting } from "./values.js";

/** A larger budget is a number, and not a row of tokens. */
const MOST_TOKENS = 5;
/** Further actions are folded away. */
const MOST_SHOWN = 14;

/**
 * @param {Desk} desk
 * @param {Creature} creature
 * @param {BudgetView} token
 */
function budget(desk, creature, token) {
  const { name, left, spent } = token;
  const label = `${spoken(name)} of ${creature.name}`;
  const idle = creature.allowed?.budgets.includes(name) ? "" : " idle";
  /** @param {number} amount */
  const giveBack = (amount) =>
    desk.command({ verb: "set", who: [creature.id], values: [[name, { written: String(left + amount) }]] });
  if (left + spent > MOST_TOKENS) {
    const fields = [field("amount", { kind: "number", required: true }), field("give it back", { kind: "flag" })];
    /** @param {string[]} values */
    const take = ([amount, isBack]) => (isBack ? giveBack(Number(amount)) : deeds.spend(desk, creature, token, amount));
    const press = () => askFor(`Spend ${label}`, fields, take);
    return button([element("b", {}, left), ` ${spoken(name)}`], press, {
      class: `token${idle}`,
      "aria-label": `Spend ${label}: ${left} left`,
      "data-key": label,
    });
  }
  return Array.from({ length: left + spent }, (_, at) =>
    at < left
      ? button(spoken(name), () => deeds.spend(desk, creature, token, "1"), {
          class: `token${idle}`,
          "aria-label": `Spend ${label}`,
          "data-key": label + at,
        })
      : button(spoken(name), () => giveBack(1), {
          class: "token spent",
          "aria-label": `Give back ${label}`,
          "data-key": label + at,
        }),
  );
}

/**
 * Those that this fight has used, then the rules' own commands, then the first few of each cost.
 * @param {Fight} fight
 * @param {Deed[]} all
 */
function likeliestFirst({ log }, all) {
  /** @param {Deed} deed */
  const rank = (deed) => {
    if (log.some(({ action }) => action === deed.name)) return -2;
    if (deed.kind !== "action") return deed.kind === "command" ? -1 : all.length;
    return all.filter((it) => it.kind === "action" && it.costs === deed.costs).indexOf(deed);
  };
  const kept = new Set(all.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_SHOWN));
  // Shown in the rules' own order, so that a button does not move each time that it is used.
  return all.filter((deed) => kept.has(deed));
}

/**
 * Its tokens, the actions that it can take now, and the rest in a fold.
 * @param {Desk} desk
 * @param {Creature} creature
 * @param {boolean} isActing
 */
function means(desk, creature, isActing) {
  const own = desk.fight.controls.actions.filter((deed) => !(deed.kind === "command" && deed.each_target));
  /** @param {Deed} deed */
  const isAllowed = (deed) => creature.allowed?.actions.includes(deed.name);
  /** @param {Field} wanted */
  const isOutOfReach = (wanted) =>
    wanted.kind === "effect" && wanted.required && fitting(wanted, creature).length === 0;
  const shown = likeliestFirst(
    desk.fight,
    own.filter((deed) => isAllowed(deed) && !deed.fields.some(isOutOfReach)),
  );
  const folded = own.filter((deed) => !shown.includes(deed)).sort((a, b) => a.name.localeCompare(b.name));
  /** @param {Deed} deed */
  const draw = (deed) =>
    button(
      [spoken(deed.name), deed.costs && deed.costs !== deed.name && element("small", {}, ` ${spoken(deed.costs)}`)],
      () => deeds.act(desk, creature, deed),
      {
        class: isAllowed(deed) ? "deed" : "deed idle",
        title: deed.about,
        "aria-label": `${creature.name}: ${spoken(deed.name)}`,
      },
    );
  const key = isActing ? "acting" : "ticked";
  return [
    element(
      "div",
      { class: "buttons" },
      creature.tokens.map((token) => budget(desk, creature, token)),
    ),
    element("div", { class: "buttons" }, shown.map(draw)),
    folded.length > 0 &&
      element(
        "details",
        { "data-key": key },
        element("summary", { "data-key": `${key} fold` }, `${folded.length} more`),
        element("div", { class: "buttons" }, folded.map(draw)),
      ),
  ];
}

/**
 * @param {Desk} desk
 * @param {Creature} creature
 */
function conditions(desk, creature) {
  const notes = Object.entries(creature.notes).map(([name, text]) =>
    element("p", { class: "note" }, element("small", {}, `${name} `), text),
  );
  return [element("div", { class: "buttons" }, editableChips(desk, creature)), notes];
}

/** @param {Desk} desk */
function actorCard(desk) {
  const { fight, selected } = desk;
  if (!fight.started) return element("p", { class: "quiet" }, "Add the combatants, and then press Start.");
  if (fight.acting === null) return null;
  const actor = fight.actor === null ? null : fight.combatants[fight.actor];
  const aimed = fight.combatants.filter((it) => it !== actor && selected.includes(it.id));
  const next = fight.slots[fight.next ?? -1];
  const aside = aimed.length > 0 ? `aiming at ${deeds.listed(aimed)}` : next && `then ${next.name}`;
  const heading = element(
    "div",
    { class: "heading" },
    element("h2", { id: "acting" }, fight.acting),
    element("span", { class: "quiet" }, aside),
  );
  // The rest of a group is known to be waiting, even when a secret place hides who is next.
  const known = fight.slots.find((slot) => slot.state === "waiting");
  const isGroups = fight.combatants[known?.combatant ?? -1]?.group === actor?.group && known?.name !== actor?.name;
  const rest = actor && isGroups && button("End the whole group’s turns", () => desk.command({ verb: "next_group" }));
  return element("article", { class: "card acting" }, heading, actor && means(desk, actor, true), rest);
}

/** @param {Desk} desk */
function targetCard(desk) {
  const { fight, command } = desk;
  const aimed = deeds.targets(desk);
  if (aimed.length === 0) return null;
  const only = aimed.length === 1 ? aimed[0] : null;
  const other = only && only !== fight.combatants[fight.actor ?? -1] ? only : null;
  const commands = fight.controls.actions.filter((deed) => deed.kind === "command" && deed.each_target);
  const hint = desk.selected.length === 0 ? "tick others in the order to pick them" : only?.side;
  return element(
    "article",
    { class: "card" },
    element(
      "div",
      { class: "heading" },
      element("h2", {}, deeds.listed(aimed)),
      element("span", { class: "quiet" }, hint),
    ),
    element(
      "div",
      { class: "buttons" },
      commands.map((deed) =>
        button(spoken(deed.name), () => deeds.command(desk, deed), { title: deed.about, class: "deed" }),
      ),
      button("effect", () => addEffect(desk), { class: "deed" }),
    ),
    only && conditions(desk, only),
    other && means(desk, other, false),
    element(
      "div",
      { class: "buttons minor" },
      other &&
        fight.started &&
        (other.suspended || fight.controls.can_name_next) &&
        button("Goes next", () => command({ verb: "next", named: other.id }), { class: other.suspended && "main" }),
      button("↑", () => deeds.shift(desk, -1), { "aria-label": "Move up", "data-repeats": true }),
      button("↓", () => deeds.shift(desk, 1), { "aria-label": "Move down", "data-repeats": true }),
      button("Count", () => deeds.placeAt(desk)),
      fight.controls.can_hide &&
        button(aimed[0].hidden ? "Reveal" : "Hide", () => deeds.toggleHidden(desk), { "data-key": "hide" }),
      button("Note", () => deeds.note(desk)),
      button("Edit", () => deeds.edit(desk)),
      button("Remove", () => deeds.remove(desk)),
    ),
  );
}

/** @param {Desk} desk */
export function drawCards(desk) {
  fill(byId("cards"), actorCard(desk), targetCard(desk));
}
