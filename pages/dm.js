// The DM's screen: holds what the server last said, and sends commands against that version.

import { button, byId, element, fill } from "./dom.js";
import { drawFight } from "./fight.js";
import { showText } from "./form.js";
import { listenForKeys } from "./keys.js";
import { ask, follow } from "./link.js";
import { openLobby } from "./lobby.js";
import { problemText } from "./parts.js";
import { listenForLines } from "./typing.js";

/** @type {TableState | null} */
let state = null;
/** @type {string[]} */
let selected = [];
/** The version that the server last announced. */
let announced = "";
/** Requests go one at a time, so that each is made against the answer to the last. */
let queue = Promise.resolve();
let waiting = 0;

/**
 * @param {Problem[]} problems
 * @param {Child} remedy
 */
function notify(problems, remedy = null) {
  const close = button("Dismiss", () => notify([]));
  const lines = problems.slice(0, 5).map((it) => {
    const place = it.file && it.line && element("small", {}, ` (${it.file}:${it.line})`);
    return element("p", { class: it.severity }, problemText(it), place);
  });
  fill(byId("notice"), problems.length > 0 && [lines, element("div", { class: "buttons" }, remedy, close)]);
}

/** @returns {Desk | null} */
function desk() {
  return state?.fight ? { fight: state.fight, selected, select, send } : null;
}

/** @param {TableState} next */
function draw(next) {
  const [before, now] = [state, next.fight];
  state = next;
  const sameTurn = before?.fight?.turn === now?.turn;
  selected = selected.filter((name) => sameTurn && now?.combatants.some((it) => it.name === name));
  byId("lobby").hidden = now !== null;
  byId("fight").hidden = now === null;
  const open = desk();
  if (open) drawFight(open, next.players, request);
  else if (before?.fight !== null) openLobby(next, request, notify);
}

/**
 * Asks something of the fight, and draws what comes back.
 * @template T
 * @param {string} name
 * @param {object} body
 * @returns {Promise<Answer<T>>}
 */
function request(name, body = {}) {
  waiting += 1;
  const answered = queue.then(async () => {
    /** @type {Answer<T>} */
    const answer = await ask(name, { ...body, seen: state?.version ?? "", selected: selected[0] });
    if (answer.state) draw(answer.state);
    const { warnings = [] } = /** @type {Partial<Told>} */ (answer.value ?? {});
    if (name !== "fight") notify(answer.errors ?? warnings);
    return answer;
  });
  queue = answered.then(
    () => void (waiting -= 1),
    () => void (waiting -= 1),
  );
  return answered;
}

/** @type {Desk["send"]} */
async function send(line) {
  // A second press before the first is answered would be aimed at a turn that nobody has seen.
  if (waiting > 0 && line === "next") return true;
  const { value, errors } = /** @type {Answer<Told>} */ (await request("command", { text: line }));
  const told = value?.told.filter((it) => it.kind === "text") ?? [];
  if (told.length > 0) showText(line.replaceAll('"', ""), told.map((it) => it.text).join("\n"));
  if (errors?.[0].code === "refused" && errors[0].message.includes(" cannot use ")) {
    notify(
      errors,
      button("Allow it anyway", () => send(`! ${line}`)),
    );
  }
  return !errors || errors[0].code === "refused";
}

/** @param {string[]} names */
function select(names) {
  selected = names;
  if (state) draw(state);
  request("fight");
}

/** @param {string} version */
async function hear(version) {
  const hasRestarted = announced.split("-")[0] !== version.split("-")[0];
  announced = version;
  await queue;
  if (state?.version === announced) return;
  const last = state?.fight;
  await request("fight");
  if (hasRestarted && last?.save && !state?.fight)
    await request("resume", { text: last.save, real_dice: last.real_dice });
}

listenForLines(send);
listenForKeys(desk, () => notify([]));
follow(hear, (isConnected) => (byId("offline").hidden = isConnected));
