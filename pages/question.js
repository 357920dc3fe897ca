// The open question: choices to press, rolls to type, or plans to declare.

import { button, byId, element, fill, spoken } from "./dom.js";
import { control, field } from "./form.js";

/** What was last drawn. The same question is left alone, so that nothing half typed is lost. */
let drawn = "";

/**
 * @param {Child} content
 * @param {string} label
 * @param {() => unknown} take
 */
function form(content, label, take) {
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    take();
  };
  const click = (/** @type {MouseEvent} */ event) => event.detail > 1 && event.preventDefault();
  return element(
    "form",
    { submit },
    element("div", { class: "answers" }, content),
    element("button", { class: "main", click }, label),
  );
}

/** @type {Does} */
const GO_ON = { verb: "next", named: null };

/**
 * @param {Desk["command"]} command
 * @param {Roller[]} rollers
 */
function rollsForm(command, rollers) {
  const inputs = rollers.map(({ label, dice }) =>
    element("input", { "aria-label": `${label}’s roll`, placeholder: dice, title: dice, autocomplete: "off" }),
  );
  const fields = rollers.map((it, at) =>
    element("label", { class: "field" }, element("span", {}, it.label), inputs[at]),
  );
  /** @type {() => [Identity, string][]} */
  const rolls = () => rollers.map((it, at) => [it.who, inputs[at].value]);
  return form(fields, "Done, and roll the rest", () => command({ verb: "call", rolls: rolls() }));
}

/**
 * @param {Desk["command"]} command
 * @param {Extract<Answering, {kind: "plans"}>} asked
 */
function plansForm(command, { plans, field: wanted, numbers }) {
  const rows = plans.map(([who, name, value]) => {
    const plan = control({ ...wanted, value }, `${name}’s ${spoken(wanted.name)}`);
    const number = control(field("number", { kind: "number" }), `${name}’s number`);
    const summary = element("summary", {}, spoken(value) || "nothing");
    plan.node.onchange = () => (summary.textContent = spoken(plan.read()) || "nothing");
    const hint = numbers.map(spoken).join(" or ");
    number.node.setAttribute("placeholder", hint);
    number.node.title = hint;
    number.node.className = "";
    const choice = wanted.kind === "some" ? element("details", { "data-key": name }, summary, plan.node) : plan.node;
    const node = element("div", { class: "plan" }, element("span", {}, name), choice, hint !== "" && number.node);
    const isSame = () => plan.read() === value.replaceAll(" ", "") && number.read() === "";
    return {
      node,
      change: () => (isSame() || !plan.read() ? [] : { who: [who], words: plan.read(), number: number.read() || null }),
    };
  });
  return form(
    rows.map((row) => row.node),
    "Accept all",
    async () => {
      const changes = rows.flatMap((row) => row.change());
      if (changes.length === 0 || (await command({ verb: "declare", plans: changes }))) await command(GO_ON);
    },
  );
}

/**
 * @param {Desk["command"]} command
 * @param {Answering} asked
 */
function answers(command, asked) {
  if (asked.kind === "rolls") return rollsForm(command, asked.rollers);
  if (asked.kind === "plans") return plansForm(command, asked);
  if (asked.kind === "value") {
    const { node, read } = control(asked.field, "Answer");
    /** @type {() => Does} */
    const given = () => ({ verb: "answer", answer: { value: { written: read() }, action: null } });
    return form(node, "Answer", () => command(read() ? given() : GO_ON));
  }
  const choices = asked.choices.map(({ label, answer }) =>
    button(label, () => command({ verb: "answer", answer }), { class: label === asked.default && "main" }),
  );
  return element("div", { class: "buttons" }, choices);
}

/**
 * Ends the turn, or answers the open question with whatever has been entered so far.
 * @param {Desk} desk
 */
export function goOn({ command }) {
  const entered = byId("question").querySelector("form");
  return entered ? entered.requestSubmit() : command(GO_ON);
}

/** @param {Desk} desk */
export function drawQuestion({ fight, command }) {
  const { question } = fight;
  const isPlans = question?.form.kind === "plans";
  const now = JSON.stringify([question, isPlans ? null : fight.log.at(-1)]);
  if (now === drawn) return;
  drawn = now;
  fill(byId("question"), question && [element("h2", {}, question.text), answers(command, question.form)]);
  if (question) window.scrollTo(0, 0);
  const first = byId("question").querySelector("input:not([type=checkbox])");
  if (first instanceof HTMLElement && !isPlans && document.activeElement?.id !== "line") first.focus();
}
