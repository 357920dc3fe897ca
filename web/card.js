// What the acting creature can do, and what can be done to whoever is ticked.

import * as deeds from "./deeds.js";
import { button, byId, element, fill, spoken } from "./dom.js";
import { askFor, field, quoted } from "./form.js";
import { effectText } from "./parts.js";

/** A larger budget is a number, and not a row of tokens. */
const MOST_TOKENS = 5;
/** Further actions are folded away. */
const MOST_SHOWN = 14;

/**
 * @param {Desk} desk
 * @param {Combatant} creature
 * @param {Token} token
 */
function budget(desk, creature, token) {
  const { name, left, spent } = token;
  const label = `${spoken(name)} of ${creature.name}`;
  const idle = creature.allowed?.includes(`budget ${name}`) ? "" : " idle";
  if (left + spent > MOST_TOKENS) {
    const fields = [field("amount", { kind: "number", required: true })];
    const press = () => askFor(`Spend ${label}`, fields, ([amount]) => deeds.spend(desk, creature, token, amount));
    return button([element("b", {}, left), ` ${spoken(name)}`], press, {
      class: `token${idle}`,
      "aria-label": `Spend ${label}: ${left} left`,
      "data-key": label,
    });
  }
  const giveBack = () => desk.send(`set ${quoted(creature.name)} ${name}=${left + 1}`);
  return Array.from({ length: left + spent }, (_, at) =>
    at < left
      ? button(spoken(name), () => deeds.spend(desk, creature, token, ""), {
          class: `token${idle}`,
          "aria-label": `Spend ${label}`,
          "data-key": label + at,
        })
      : button(spoken(name), giveBack, {
          class: "token spent",
          "aria-label": `Give back ${label}`,
          "data-key": label + at,
        }),
  );
}

/**
 * Its tokens, the actions that it can take now, and the rest in a fold.
 * @param {Desk} desk
 * @param {Combatant} creature
 * @param {boolean} isActing
 */
function means(desk, creature, isActing) {
  const own = desk.fight.controls.actions.filter((deed) => !(deed.kind === "command" && deed.each_target));
  /** @param {Deed} deed */
  const isAllowed = (deed) => creature.allowed?.includes(`${deed.kind} ${deed.name}`);
  // The rules' own commands, such as a way to wait, are few and come first.
  const rank = { command: 0, action: 1, type: 2 };
  const allowed = own.filter(isAllowed).sort((a, b) => rank[a.kind] - rank[b.kind]);
  const shown = allowed.slice(0, MOST_SHOWN);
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
 * @param {Combatant} creature
 */
function conditions({ send }, creature) {
  const chips = creature.effects.map((effect) => {
    const clear = () => send(`clear ${quoted(creature.name)} ${quoted(effect.handle)}`);
    return element(
      "span",
      { class: "chip" },
      effectText(effect),
      button("×", clear, { "aria-label": `Clear ${effect.text}` }),
    );
  });
  const notes = Object.entries(creature.notes ?? {}).map(([name, text]) =>
    element("p", { class: "note" }, element("small", {}, `${name} `), text),
  );
  return [element("div", { class: "buttons" }, chips), notes];
}

/** @param {Desk} desk */
function actorCard(desk) {
  const { fight, selected } = desk;
  if (fight.acting === null) return null;
  const actor = fight.actor === null ? null : fight.combatants[fight.actor];
  const aimed = selected.filter((name) => name !== actor?.name);
  const next = fight.slots.find((slot) => slot.state === "waiting");
  const aside = aimed.length > 0 ? `aiming at ${aimed.join(", ")}` : next && `then ${next.name}`;
  const heading = element(
    "div",
    { class: "heading" },
    element("h2", { id: "acting" }, fight.acting),
    element("span", { class: "quiet" }, aside),
  );
  return element("article", { class: "card acting" }, heading, actor && means(desk, actor, true));
}

/** @param {Desk} desk */
function targetCard(desk) {
  const { fight, send } = desk;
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
      button("effect", () => deeds.addEffect(desk), { class: "deed" }),
    ),
    only && conditions(desk, only),
    other && means(desk, other, false),
    element(
      "div",
      { class: "buttons minor" },
      other && fight.started && button("Goes next", () => send(`next ${quoted(other.name)}`)),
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
