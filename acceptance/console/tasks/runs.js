import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { abumiTalk, follow, open, press, see, stage } from "../stage.js";

test("a trace shows its layers, and a span its input and output", async () => {
  const page = await open("/traces");
  await follow("Send Retry-After");
  await see("Session set-up", page.locator(".layer-list"));
  await follow("recall");
  await see('"query": "limits"', page.getByRole("article"));
  await see("Limits per plan", page.getByRole("article"));
  await page.locator("[data-row]").first().press("ArrowLeft");
  await page.getByRole("link", { name: "recall" }).waitFor({ state: "detached" });
});

test("a run shows its gates and loops, and takes steering", async () => {
  const page = await open("/fleet");
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("own quota");
  await page.getByRole("option", { name: /^Give each plan.*run$/ }).click();
  await see("Passed after 1 failure");
  await see("A: 1 own fix");
  await follow("Retrospective");
  await page.getByRole("row", { name: /^build The limit is documented \d 1$/ }).waitFor();
  await follow("Runs");
  await follow("Allow short bursts");
  await page.getByLabel("Steer the run").fill("Leave the free plan as it is.");
  await press("Send");
  await see("Leave the free plan as it is.", page.getByRole("log"));
  assert.equal(await page.getByLabel("Steer the run").inputValue(), "");
});

test("the command line points at the running console", async () => {
  const talk = await abumiTalk("runs", "questions");
  assert.equal(talk, `In the console: ${stage.url}/inbox?project=shop`);
});

test("a merge shows its diff in the inbox, and is settled there", async () => {
  const page = await open("/inbox");
  await follow("Allow short bursts");
  await see("const Burst = 20", page.locator(".diff"));
  await page.getByRole("radio", { name: "Approve" }).check();
  await press("Answer");
  await see("This is settled");
  await follow("Runs");
  await see("Done", page.getByRole("link", { name: "Allow short bursts" }));
  assert.ok(existsSync(`${process.env.SHOP}/quota/burst.go`));
});
