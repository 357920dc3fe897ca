// Each thing that the DM can do to whoever is ticked, as a command.

import { spoken } from "./dom.js";
import { askFor, field } from "./form.js";
import { inFight, valuesOf } from "./values.js";

/**
 * Who is ticked, or else whoever is acting.
 * @param {Desk} desk
 */
export function targets({ fight, selected }) {
  const ticked = fight.combatants.filter((it) => selected.includes(it.id));
  return ticked.length > 0 || fight.actor === null ? ticked : [fight.combatants[fight.actor]];
}

/** @param {Creature[]} creatures */
export const ids = (creatures) => creatures.map((it) => it.id);
/** @param {Creature[]} creatures */
export const listed = (creatures) => creatures.map((it) => it.name).join(", ");
/** @type {(creatures: Creature[]) => Target[]} */
const aimsAt = (creatures) => creatures.map((it) => ({ who: it.id, flags: [] }));

/**
 * An action of the acting creature is aimed at whoever is ticked. Anyone else's asks for its target.
 * @param {Desk} desk
 * @param {Creature} doer
 * @param {Deed} deed
 */
export function act({ fight, selected, command }, doer, deed) {
  const isActing = doer === fight.combatants[fight.actor ?? -1];
  const ticked = fight.combatants.filter((it) => it !== doer && selected.includes(it.id));
  const fields = deed.fields.map(inFight(fight, doer));
  /** @param {string[]} given */
  const take = (given) => {
    const named = fight.combatants.filter((it) => it.name === given[fields.length]);
    const targets = aimsAt(isActing && deed.kind !== "command" ? ticked : named);
    return command({ verb: "do", action: deed.name, values: valuesOf(fields, given), targets }, doer.id);
  };
  const target = isActing || deed.kind !== "action" ? [] : [field("on", { kind: "creature" })];
  const asked = [...fields, ...target.map(inFight(fight, doer))];
  return asked.length > 0 ? askFor(`${doer.name}: ${spoken(deed.name)}`, asked, take, deed.about) : take([]);
}

/**
 * One of the rules' commands that takes its targets first.
 * @param {Desk} desk
 * @param {Deed} deed
 */
export function command(desk, deed) {
  const [aimed, fields] = [targets(desk), deed.fields.map(inFight(desk.fight, null))];
  /** @param {string[]} given */
  const take = (given) =>
    desk.command({ verb: "do", action: deed.name, values: valuesOf(fields, given), targets: aimsAt(aimed) });
  return fields.length > 0 ? askFor(`${spoken(deed.name)}: ${listed(aimed)}`, fields, take, deed.about) : take([]);
}

/**
 * @param {Desk} desk
 * @param {Creature} doer
 * @param {BudgetView} token
 * @param {string} amount
 */
export function spend({ command }, doer, token, amount) {
  return command({ verb: "do", action: token.name, values: { amount: { written: amount } }, targets: [] }, doer.id);
}

/**
 * @param {Field[]} fields
 * @param {string[]} given
 * @returns {Cells}
 */
function changed(fields, given) {
  return fields.flatMap((it, at) => (given[at] === it.value ? [] : [[it.name, given[at]]]));
}

/** @param {Desk} desk */
export function add({ fight, command }) {
  const fields = [
    field("name", { required: true }),
    field("side", { about: "party is the players’ side" }),
    field("count", { kind: "number" }),
    ...fight.controls.columns.filter((it) => it.usual),
  ];
  /** @param {string[]} given */
  const take = (given) => command({ verb: "add", cells: changed(fields, given), faces: [], at: null });
  askFor("Add a combatant", fields, take, "A name from the bestiary brings its stats.");
}

/** @param {Desk} desk */
export function edit(desk) {
  const aimed = targets(desk);
  /** @param {string | number | boolean | undefined} value */
  const text = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? ""));
  const columns = desk.fight.controls.columns.map((it) => ({ ...it, value: text(aimed[0].stats[it.name]) }));
  columns.sort((a, b) => Number(b.usual) - Number(a.usual));
  const fields = [field("side", { value: aimed[0].side }), ...columns].map(inFight(desk.fight, null));
  askFor(`Edit ${listed(aimed)}`, fields, (given) => {
    const meant = valuesOf(fields, given);
    /** @type {[string, Argument][]} */
    const values = changed(fields, given).map(([name]) => [name, meant[name] ?? { written: "" }]);
    return values.length === 0 || desk.command({ verb: "set", who: ids(aimed), values });
  });
}

/** @param {Desk} desk */
export function note(desk) {
  const aimed = targets(desk);
  /** @param {string[]} given */
  const take = ([text]) => desk.command({ verb: "note", who: ids(aimed), text });
  askFor(`Note on ${listed(aimed)}`, [field("note", { value: aimed[0].notes.note ?? "" })], take, "Only you see it.");
}

/** @param {Desk} desk */
export function toggleHidden(desk) {
  const aimed = targets(desk);
  return desk.command({ verb: "hide", who: ids(aimed), hidden: !aimed[0].hidden });
}

/** @param {Desk} desk */
export function remove(desk) {
  return desk.command({ verb: "remove", who: ids(targets(desk)) });
}

/** @param {Desk} desk */
export function placeAt(desk) {
  const [aimed, fields] = [targets(desk), [field("count", { kind: "number", required: true })]];
  askFor(`Move ${listed(aimed)}`, fields, ([at]) => desk.command({ verb: "place", who: ids(aimed), place: { at } }));
}

/**
 * @param {Desk} desk
 * @param {Creature} moved
 * @param {Creature} neighbour
 * @param {boolean} isBefore
 */
export function placeBy({ command }, moved, { id }, isBefore) {
  return command({ verb: "place", who: [moved.id], place: isBefore ? { before: id } : { after: id } });
}

/**
 * @param {Desk} desk
 * @param {1 | -1} step
 */
export function shift(desk, step) {
  const { slots, combatants } = desk.fight;
  const order = slots.flatMap(({ name, combatant }) =>
    combatant !== null && combatants[combatant].name === name ? combatants[combatant] : [],
  );
  const [moved] = targets(desk);
  const neighbour = order.includes(moved) && order[order.indexOf(moved) + step];
  return neighbour && placeBy(desk, moved, neighbour, step < 0);
}
