import assert from "node:assert/strict";
import { test } from "node:test";
import {
  abumi,
  abumiTalk,
  dialog,
  expectProblems,
  follow,
  gone,
  newPage,
  open,
  press,
  see,
  settled,
  stage,
  startServer,
  stopServer,
  tool,
} from "../stage.js";

test("a spent link and a wrong key are refused, and a key for reading is told why it may not act", async (t) => {
  const page = await newPage();
  t.after(() => page.close());
  await page.goto(`${stage.url}/fleet${new URL(stage.link).hash}`);
  await page.getByRole("alert").waitFor();
  assert.equal(page.url(), `${stage.url}/fleet`);

  await page.getByLabel("Key").fill("not a key");
  const [refusal] = await Promise.all([page.waitForResponse("**/auth/session"), press("Sign in", page)]);
  assert.equal(refusal.status(), 401);

  await page.getByLabel("Key").fill(await abumi("key", "create", "--scope", "read", "--owner", "visitor"));
  await press("Sign in", page);
  const cancel = page.getByRole("button", { name: "Cancel the session of gemini" });
  await cancel.press("Enter");
  await see("This needs a key with review scope, and yours has read.", page);
  assert.equal(await page.getByRole("dialog").count(), 0);

  await press("Sign out", page);
  await see("Sign in to abumi", page);
  expectProblems(/status of 401/);
});

test("the keyboard reaches pages, rows and help", async () => {
  const page = await open("/fleet");
  await page.keyboard.type("gm");
  await see("Headers over 8 KB");
  await page.keyboard.type("j");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Supersede" }).waitFor();
  const first = page.url();
  await page.keyboard.type("j");
  await page.waitForURL((url) => url.href !== first);
  await page.getByRole("button", { name: "Supersede" }).waitFor();
  await page.keyboard.type("?");
  await see("Supersede", dialog());
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await page.waitForURL("**/memory");
});

test("the palette finds elements, decisions, rules and memories", async () => {
  for (const [words, address] of [
    ["pricing", /architecture.*shop\.orders\.pricing/],
    ["請求書ごと", /decisions\/adr\/.*0009/],
    ["no-cycles", /rules\/no-cycles/],
    ["load balancer drops headers", /memory\/m_/],
  ]) {
    const page = await open("/fleet");
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill(words);
    await page.keyboard.press("Enter");
    await page.waitForURL(address);
  }
});

test("text from agents and ADRs stays text", async () => {
  const inert = async () =>
    assert.equal(await stage.page.locator("main :is(img, script, b, [onerror], [onmouseover], a[href^='javascript' i])").count(), 0);
  await tool("start_work_session", { task: "<img src=x onerror=alert(3)>", agentName: "<b>bot</b>", elements: ["shop.inventory"] });
  await tool("remember", { title: "<img src=x onerror=alert(2)>", content: "Seen: <script>alert(2)</script> and [a link](javascript:alert(2))." });
  await open("/architecture?select=shop.inventory");
  await see("<b>bot</b>", stage.page.locator(".dg-labels"));
  await see("<img src=x onerror=alert(3)>");
  await inert();
  await open("/fleet");
  await see("<img src=x onerror=alert(3)>");
  await see("<b>bot</b>");
  await inert();
  await open("/decisions/adr/ADR-10");
  await see("<script>alert(1)</script>");
  await see("<b onmouseover=alert(1)>bold</b>");
  await inert();
  await open("/memory");
  await follow("<img src=x onerror=alert(2)>");
  await see("<script>alert(2)</script>", stage.page.getByRole("article"));
  await inert();
});

test("a lost connection is shown, and heals with what was missed", async () => {
  await open("/memory");
  await see("Live");
  await stopServer();
  await see("Connection lost");
  assert.equal(await abumiTalk("session", "list"), "");
  await see("Headers over 8 KB");
  await tool("remember", { title: "While the server was away", content: "The staging database is restored every Monday." });
  await startServer();
  await see("While the server was away");
  await gone("Connection lost");
  await settled();
  expectProblems(/net::ERR_|status of 503/);
});

test("a phone reaches every page through the menu", async (t) => {
  const page = await open("/fleet");
  const desk = page.viewportSize();
  t.after(() => page.setViewportSize(desk));
  await page.setViewportSize({ width: 390, height: 800 });
  await press("Menu");
  await follow("Decisions and rules");
  await follow("All storage goes through a service");
  await see("Handlers call a service");
  await follow("Back");
  await see("Handlers may query the database");
});
