// Starts turnwise and Chromium. TURNWISE and CHROMIUM name other programs than the usual ones.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const program = resolve(process.env.TURNWISE ?? "target/debug/turnwise");
const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync) });
after(() => browser.close());

/** A folder that holds some files, and this user's saves. */
export function folderWith(context, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "turnwise-"));
  context.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

export const within = (folder) => ({ cwd: folder, env: { ...process.env, TURNWISE_HOME: join(folder, "home") } });

export async function serve(context, folder, call = "", port = 0) {
  const words = ["serve", "--no-open", "--json", "--port", String(port), ...call.split(" ").filter(Boolean)];
  const child = spawn(program, words, { ...within(folder), stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const stop = () => (child.kill("SIGKILL"), exited);
  context.after(stop);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  return { ...JSON.parse(line), stop };
}

/** Opens a page. `traffic()` gives every byte that it has been sent. Any error in it fails the test. */
export async function open(context, address, viewport = { width: 1280, height: 800 }) {
  const page = await (await browser.newContext({ viewport })).newPage();
  page.setDefaultTimeout(20_000);
  const [errors, heard] = [[], []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security") && errors.push(message.text()));
  page.on("response", (response) => heard.push(response.text().catch(String)));
  const network = await page.context().newCDPSession(page);
  await network.send("Network.enable");
  network.on("Network.webSocketFrameReceived", ({ response }) => heard.push(response.payloadData));
  context.after(async () => {
    await page.context().close();
    assert.deepEqual(errors, []);
  });
  await page.goto(address);
  return Object.assign(page, { traffic: async () => (await Promise.all(heard)).join("\n") });
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();
export const sees = (page, where, text) => page.locator(where, { hasText: text }).first().waitFor();
export const acts = (page, name) => page.locator("#acting").getByText(name, { exact: true }).waitFor();
export const names = (page) => page.locator("#order .name").allTextContents();

/** Fills in the dialog that is open, and confirms it. */
export async function give(page, values) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(values)) {
    const control = dialog.getByLabel(label, { exact: true });
    await ((await control.evaluate((it) => it.tagName)) === "SELECT"
      ? control.selectOption(value)
      : control.fill(value));
  }
  await dialog.getByRole("button", { name: "OK" }).click();
  await page.locator("dialog").waitFor({ state: "detached" });
}
