// Times the DM's commands with 50 players' screens listening, beside the same commands with none.

import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const SCREENS = 50;

/**
 * Runs in a process of its own, and says when every screen has heard from the server.
 * @param {string} address
 */
async function listen(address) {
  const headers = {
    connection: "upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": Buffer.alloc(16).toString("base64"),
  };
  const screen = async () => (await once(get(`${address}news`, { headers }), "upgrade"))[1].resume();
  await Promise.all(Array.from({ length: SCREENS }, screen));
  process.send?.("listening");
}

/**
 * The mean milliseconds of a command.
 * @param {string} address
 * @param {number} commands
 * @param {number} pause
 */
async function time(address, commands, pause) {
  /** @type {(body: object) => Promise<any>} */
  const ask = async (body) => {
    const headers = { "content-type": "application/json" };
    return (await fetch(`${address}ask`, { method: "POST", headers, body: JSON.stringify(body) })).json();
  };
  let [answer, total] = [await ask({ ask: "look" }), 0];
  for (let done = 0; done < commands; done += 1) {
    const start = performance.now();
    answer = await ask({ ask: "act", seen: answer.state.version, act: { type: { line: "next", overrules: false } } });
    total += performance.now() - start;
    if (!answer.found) throw new Error(answer.problems[0].message);
    if (pause > 0) await sleep(pause);
  }
  return total / commands;
}

/** @param {string} program */
async function measure(program) {
  const home = mkdtempSync(join(tmpdir(), "turnwise-"));
  const call = "serve dnd5e examples/ambush.csv --defaults --seed 1 --port 0 --no-open --json".split(" ");
  const server = spawn(program, call, { env: { ...process.env, TURNWISE_HOME: home } });
  const { dm, players } = JSON.parse((await once(server.stdout, "data"))[0]);
  await time(dm, 200, 0);
  for (const [how, commands, pause] of [
    ["back to back", 300, 0],
    ["each heard by all", 15, 80],
  ]) {
    let [alone, watched] = [0, 0];
    for (let pair = 0; pair < 5; pair += 1) {
      alone += await time(dm, commands, pause);
      const screens = fork(process.argv[1], ["--listen", players]);
      await once(screens, "message");
      watched += await time(dm, commands, pause);
      screens.kill();
      await once(screens, "exit");
    }
    console.log(
      `${(watched / alone).toFixed(2).padStart(6)}  time of a command with ${SCREENS} screens, over none: ${how}`,
    );
  }
  server.kill();
  await once(server, "exit");
  rmSync(home, { recursive: true });
}

await (process.argv[2] === "--listen" ? listen(process.argv[3]) : measure(process.argv[2]));
