// Each thing that the DM can do, as the command that a terminal would be given.

import { element, fill, spoken } from "./dom.js";
import { askFor, dialog, field, labelled, quoted, typed } from "./form.js";

/**
 * Who is ticked, or else whoever is acting.
 * @param {Desk} desk
 */
export function targets({ fight, selected }) {
  const ticked = fight.combatants.filter((it) => selected.includes(it.name));
  return ticked.length > 0 || fight.actor === null ? ticked : [fight.combatants[fight.actor]];
}

/** @param {Combatant[]} creatures */
const names = (creatures) => creatures.map((it) => quoted(it.name)).join(", ");
/** @param {Combatant[]} creatures */
export const listed = (creatures) => creatures.map((it) => it.name).join(", ");

/**
 * Gives a field the choices that only the fight knows.
 * @param {Fight} fight
 * @param {Combatant | null} doer
 * @returns {(wanted: Field) => Field}
 */
const inFight = (fight, doer) => (wanted) => {
  if (wanted.kind === "creature") return { ...wanted, choices: fight.combatants.map((it) => it.name) };
  if (wanted.kind !== "effect") return wanted;
  const fitting = doer?.effects.filter((it) => wanted.choices.every((name) => name === it.name));
  return { ...wanted, choices: fitting?.map((it) => it.handle) ?? [] };
};

/**
 * An action of the acting creature is aimed at whoever is ticked. Anyone else's asks for its target.
 * @param {Desk} desk
 * @param {Combatant} doer
 * @param {Deed} deed
 */
export function act(desk, doer, deed) {
  const { fight, selected, send } = desk;
  const isActing = doer === fight.combatants[fight.actor ?? -1];
  const aimed =
    isActing && deed.kind !== "command"
      ? fight.combatants.filter((it) => it !== doer && selected.includes(it.name))
      : [];
  const fields = deed.fields.map(inFight(fight, doer));
  /** @param {string[]} values */
  const take = (values) => {
    const on = values[fields.length] ? quoted(values[fields.length]) : names(aimed);
    return send(`${quoted(doer.name)}: do ${deed.name} ${typed(fields, values)}${on && ` on ${on}`}`.trim());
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
  /** @param {string[]} values */
  const take = (values) => desk.send(`${deed.name} ${names(aimed)} ${typed(fields, values)}`.trim());
  return fields.length > 0 ? askFor(`${spoken(deed.name)}: ${listed(aimed)}`, fields, take, deed.about) : take([]);
}

/**
 * @param {Desk} desk
 * @param {Combatant} doer
 * @param {Token} token
 * @param {string} amount
 */
export function spend({ send }, doer, token, amount) {
  return send(`${quoted(doer.name)}: do ${token.name} ${amount}`.trim());
}

/** @param {Desk} desk */
export function addEffect(desk) {
  const { controls, combatants, actor } = desk.fight;
  const aimed = targets(desk);
  const anchors = new Set([...aimed, ...(actor === null ? [] : [combatants[actor]])].map((it) => it.name));
  const known = element(
    "datalist",
    { id: "effects" },
    controls.effects.map((it) => element("option", { value: spoken(it.name) }, it.about)),
  );
  const name = element("input", { "aria-label": "effect", list: "effects", required: true, autocomplete: "off" });
  /** Each way to end: what is shown, what is typed, and the values that it takes. */
  const endings = [
    { shown: "as its rule says, or until cleared", words: "", fields: [] },
    ...[...anchors].flatMap((who) =>
      ["start", "end"].map((edge) => ({
        shown: `until ${edge} of ${who}’s turn`,
        words: `until ${edge} of ${quoted(who)}`,
        fields: [],
      })),
    ),
    ...["round", "fight"].map((span) => ({ shown: `until end of ${span}`, words: `until end of ${span}`, fields: [] })),
    ...controls.durations.map((it) => ({ shown: spoken(it.name), words: it.name, fields: it.fields })),
  ];
  const ending = element(
    "select",
    { "aria-label": "lasts" },
    endings.map((it) => element("option", {}, it.shown)),
  );
  const effect = () => controls.effects.find((it) => spoken(it.name) === spoken(name.value.trim().toLowerCase()));
  const hasAmount = () => /^[^"]+ \d+$/.test(name.value.trim());
  const [own, timing] = [values(desk), values(desk)];
  name.oninput = () => own.show(effect()?.fields ?? []);
  ending.onchange = () => timing.show(endings[ending.selectedIndex].fields);
  /** @type {(label: string, node: Node) => HTMLElement} */
  const row = (label, node) => element("label", { class: "field" }, element("span", {}, label), node);
  dialog(
    `Effect on ${listed(aimed)}`,
    [row("effect", name), known, own.region, row("lasts", ending), timing.region],
    () => {
      const words = [
        effect()?.name ?? (hasAmount() ? name.value.trim() : quoted(name.value.trim())),
        own.read(),
        endings[ending.selectedIndex].words,
        timing.read(),
      ];
      return desk.send(`effect ${names(aimed)} ${words.filter(Boolean).join(" ")}`);
    },
  );
}

/**
 * A part of a dialog whose fields depend on an earlier choice.
 * @param {Desk} desk
 */
function values(desk) {
  const part = { region: element("div"), read: () => "", show };
  /** @param {Field[]} wanted */
  function show(wanted) {
    const fields = wanted.map(inFight(desk.fight, null));
    const controls = fields.map(labelled);
    fill(
      part.region,
      controls.map((it) => it.node),
    );
    part.read = () =>
      typed(
        fields,
        controls.map((it) => it.read()),
      );
  }
  return part;
}

/**
 * @param {Field[]} fields
 * @param {string[]} given
 */
function pairs(fields, given) {
  const changed = fields.flatMap((it, at) => (given[at] === (it.value ?? "") ? [] : `${it.name}=${quoted(given[at])}`));
  return changed.join(" ");
}

/** @param {Desk} desk */
export function add({ fight, send }) {
  const own = [field("side", { about: "party is the players’ side" }), field("count", { kind: "number" })];
  const fields = [...own, ...fight.controls.columns.filter((it) => it.usual)];
  /** @param {string[]} given */
  const take = ([name, ...rest]) => send(`add ${quoted(name)} ${pairs(fields, rest)}`.trim());
  askFor(
    "Add a combatant",
    [field("name", { required: true }), ...fields],
    take,
    "A name from the bestiary brings its stats.",
  );
}

/** @param {Desk} desk */
export function edit(desk) {
  const [first] = targets(desk);
  /** @param {string | number | boolean | undefined} value */
  const text = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? ""));
  const columns = desk.fight.controls.columns.map((it) => ({ ...it, value: text(first.stats[it.name]) }));
  const fields = [field("side", { value: first.side }), ...columns.sort((a, b) => Number(b.usual) - Number(a.usual))];
  askFor(
    `Edit ${listed(targets(desk))}`,
    fields,
    (given) => pairs(fields, given) && desk.send(`set ${names(targets(desk))} ${pairs(fields, given)}`),
  );
}

/** @param {Desk} desk */
export function note(desk) {
  const aimed = targets(desk);
  const fields = [field("note", { value: aimed[0].notes?.note ?? "" })];
  askFor(
    `Note on ${listed(aimed)}`,
    fields,
    ([text]) => desk.send(`note ${names(aimed)} ${text && quoted(text)}`),
    "Only you see it.",
  );
}

/** @param {Desk} desk */
export function toggleHidden(desk) {
  const aimed = targets(desk);
  return desk.send(`set ${names(aimed)} hidden=${aimed[0].hidden ? "no" : "yes"}`);
}

/** @param {Desk} desk */
export function remove(desk) {
  return desk.send(`remove ${names(targets(desk))}`);
}

/** @param {Desk} desk */
export function placeAt(desk) {
  const fields = [field("count", { kind: "number", required: true })];
  askFor(`Move ${listed(targets(desk))}`, fields, ([count]) => desk.send(`place ${names(targets(desk))} at ${count}`));
}

/**
 * @param {Desk} desk
 * @param {1 | -1} step
 */
export function shift(desk, step) {
  const order = desk.fight.slots
    .map((slot) => slot.name)
    .filter((name) => desk.fight.combatants.some((it) => it.name === name));
  const { name } = targets(desk)[0];
  const neighbour = order.includes(name) && order[order.indexOf(name) + step];
  return neighbour && desk.send(`place ${quoted(name)} ${step < 0 ? "before" : "after"} ${quoted(neighbour)}`);
}
