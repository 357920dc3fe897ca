// The players' screen. It only listens.

import { byId, element, fill, spoken } from "./dom.js";
import { follow } from "./link.js";
import { badge, effectText, gauge, rowClass, rows, standing } from "./parts.js";
import { time } from "./timer.js";

/** @param {ReturnType<typeof rows<Seen>>[number]} row */
function draw(row) {
  const creature = row.isOwn ? row.creature : null;
  const left = row.slot?.state === "now" ? (row.creature?.tokens ?? []).filter((token) => token.left > 0) : [];
  const chips = [
    left.map(({ name, left }) => element("span", { class: "chip left" }, left > 1 ? `${left} ` : "", spoken(name))),
    creature?.effects.map((effect) => element("span", { class: "chip" }, effectText(effect))),
  ];
  return element(
    "li",
    { class: rowClass(row), "aria-current": row.slot?.state === "now" && "step" },
    element("span", { class: "count" }, row.slot?.together ? "&" : (row.slot?.card ?? row.slot?.count)),
    element("span", { class: "who" }, element("span", { class: "name" }, row.name), badge(row), chips),
    element("span", { class: "health" }, creature?.health, creature?.gauges.map(gauge)),
  );
}

/** @param {Board | null} board */
function show(board) {
  const now = board?.slots.findIndex((slot) => slot.state === "now") ?? -1;
  const all = board ? rows(board) : [];
  const idle = board ? "Stand by" : "Waiting for the DM";
  fill(byId("standing"), board && standing(board), typeof board?.count === "number" && `Count ${board.count}`);
  fill(byId("acting"), board?.over ? "The fight is over" : (board?.slots[now]?.name ?? idle));
  fill(byId("order"), all.map(draw));
  // The rows shrink a little, so that most fights fit on a television.
  byId("order").style.setProperty("--rows", String(Math.min(Math.max(all.length, 7), 14)));
  time(now < 0 ? null : (board?.seconds ?? null), `${board?.round} ${now} ${board?.slots[now]?.name}`);
  document.querySelector(".row.now")?.scrollIntoView({ block: "nearest" });
}

follow(show, (isConnected) => (byId("offline").hidden = isConnected));
