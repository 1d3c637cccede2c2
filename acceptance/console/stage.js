// The server, the executable beside it, and one browser.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

const { ABUMI, CHROMIUM, SHOP, SHOP_HOME, SHOP_MODEL, PATH } = process.env;
const options = {
  cwd: SHOP,
  env: { PATH, HOME: SHOP_HOME, ABUMI_HOME: SHOP_HOME, ABUMI_LLM_URL: SHOP_MODEL, ABUMI_LLM_MODEL: "scripted", BROWSER: "true" },
};

/** Runs the executable in another process, and returns what it printed. */
export const abumi = async (...args) => (await promisify(execFile)(ABUMI, args, options)).stdout.trim();

/** Runs the executable, and returns what it said beside its result. */
export const abumiTalk = async (...args) => (await promisify(execFile)(ABUMI, args, options)).stderr.trim();

/** Calls a tool as an agent in another process would. */
export const tool = async (name, input) => JSON.parse(await abumi("call", name, JSON.stringify(input)));

export const stage = { url: "", link: "", browser: undefined, page: undefined, problems: [] };
let server;

/** Starts the server, again on the same port if it has run before. */
export async function startServer() {
  server = spawn(ABUMI, ["serve", "--open", "--addr", stage.url ? new URL(stage.url).host : "127.0.0.1:0"], options);
  let log = "";
  server.stderr.on("data", (data) => {
    log += data;
  });
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
  assert.match(String(line), /#signin=/, log);
  stage.link = line;
  stage.url = new URL(line).origin;
}

export async function stopServer() {
  if (server.kill()) await once(server, "exit");
}

/** Opens a window with no cookie. Any error in its console, and any alert, fails the test. */
export async function newPage() {
  const page = await stage.browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(30_000);
  page.on("console", (message) => message.type() === "error" && stage.problems.push(`${message.text()} (${message.location().url})`));
  page.on("pageerror", (error) => stage.problems.push(error.stack));
  page.on("dialog", (dialog) => stage.problems.push(`alert: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(stage.url) || stage.problems.push(`fetched ${request.url()}`));
  return page;
}

/** Takes away the problems that a test has caused on purpose. */
export function expectProblems(pattern) {
  stage.problems = stage.problems.filter((problem) => !pattern.test(problem));
}

/** Waits until the page has all that it asked for. */
export async function settled(page = stage.page) {
  await page.locator("main h1").waitFor();
  await page.locator(".loading, [aria-busy=true]").first().waitFor({ state: "detached" });
}

export async function open(path) {
  await stage.page.goto(stage.url + path);
  await settled();
  return stage.page;
}

export const see = (text, within = stage.page) => within.getByText(text).filter({ visible: true }).first().waitFor();
export const gone = (text, within = stage.page) => within.getByText(text).first().waitFor({ state: "detached" });
export const press = (name, within = stage.page) => within.getByRole("button", { name, exact: true }).click();
export const follow = (name, within = stage.page) => within.getByRole("link", { name }).first().click();
export const dialog = () => stage.page.getByRole("dialog");

before(async () => {
  await startServer();
  stage.browser = await chromium.launch({ executablePath: CHROMIUM });
  stage.page = await newPage();
  await stage.page.goto(stage.link);
  await settled();
});

afterEach(() => assert.deepEqual(stage.problems.splice(0), []));

after(async () => {
  await stage.browser?.close();
  await stopServer();
});
