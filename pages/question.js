// The open question: choices to press, rolls to type, or plans to declare.

import { button, byId, element, fill, spoken } from "./dom.js";
import { control, field, quoted } from "./form.js";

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

/**
 * @param {Desk["send"]} send
 * @param {[string, string][]} rolls
 */
function rollsForm(send, rolls) {
  const inputs = rolls.map(([name, dice]) =>
    element("input", { "aria-label": `${name}’s roll`, placeholder: dice, title: dice, autocomplete: "off" }),
  );
  const fields = rolls.map(([name], at) => element("label", { class: "field" }, element("span", {}, name), inputs[at]));
  const told = () => rolls.map(([name], at) => `${quoted(name)} ${inputs[at].value.trim() || "roll"}`).join(" ");
  return form(fields, "Done, and roll the rest", () => send(`answer ${told()}`));
}

/**
 * @param {Desk["send"]} send
 * @param {Question} question
 */
function plansForm(send, { plans = [], field: wanted = field("plan"), numbers = [] }) {
  const rows = plans.map(([name, value]) => {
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
      change: () => (isSame() || !plan.read() ? [] : `${quoted(name)} ${plan.read()} ${number.read()}`.trim()),
    };
  });
  return form(
    rows.map((row) => row.node),
    "Accept all",
    async () => {
      const changes = rows.flatMap((row) => row.change());
      if (changes.length === 0 || (await send(`declare ${changes.join("; ")}`))) await send("answer accept");
    },
  );
}

/**
 * @param {Desk["send"]} send
 * @param {Question} question
 */
function answers(send, question) {
  if (question.rolls) return rollsForm(send, question.rolls);
  if (question.plans) return plansForm(send, question);
  if (question.field) {
    const { node, read } = control({ ...question.field, value: question.default }, "Answer");
    return form(node, "Answer", () => send(`answer ${read()}`));
  }
  const choices = question.choices.map((choice) =>
    button(choice, () => send(`answer ${quoted(choice)}`), { class: choice === question.default && "main" }),
  );
  return element("div", { class: "buttons" }, choices);
}

/**
 * Ends the turn, or answers the open question with whatever has been entered so far.
 * @param {Desk} desk
 */
export function goOn({ send }) {
  const entered = byId("question").querySelector("form");
  return entered ? entered.requestSubmit() : send("next");
}

/** @param {Desk} desk */
export function drawQuestion({ fight, send }) {
  const { question } = fight;
  const now = JSON.stringify([question, question?.plans ? null : fight.log.at(-1)]);
  if (now === drawn) return;
  drawn = now;
  const isNamed = !question || question.chooser === "DM" || question.rolls || question.text.includes(question.chooser);
  fill(
    byId("question"),
    question && [element("h2", {}, isNamed ? "" : `${question.chooser}: `, question.text), answers(send, question)],
  );
  if (question) window.scrollTo(0, 0);
  const first = byId("question").querySelector("input:not([type=checkbox])");
  if (first instanceof HTMLElement && !question?.plans && document.activeElement?.id !== "line") first.focus();
}
