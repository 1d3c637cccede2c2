import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { dialog, expectProblems, follow, open, press, see, stage } from "../stage.js";

test("a key is made, works, is revoked, and both are in the audit log", async () => {
  const page = await open("/settings/keys");
  await press("Make a key");
  await page.getByLabel("Owner").fill("nightly-bot");
  await press("Make the key");
  const key = await dialog().locator("pre").textContent();
  await press("Done");
  const status = async () =>
    (await fetch(`${stage.url}/api/v1/whoami`, { method: "POST", headers: { "X-API-Key": key, "Content-Type": "application/json" }, body: "{}" }))
      .status;
  assert.equal(await status(), 200);

  await press("Revoke the write key of nightly-bot");
  await press("Revoke", dialog());
  await see("Revoked", page.getByRole("row", { name: "nightly-bot" }));
  assert.equal(await status(), 401);
  await follow("Audit log");
  await see("Revoke key");
  await see("Create key");
});

test("a project is added, and each of its empty pages says how to fill it", async () => {
  const source = `${process.env.SHOP_HOME}/blank`;
  const git = (...args) => execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", ...args]);
  git("init", "--quiet", source, "--initial-branch=main");
  mkdirSync(`${source}/.abumi`);
  writeFileSync(`${source}/.abumi/config.yaml`, "project: blank\n");
  writeFileSync(`${source}/.abumi/model.yaml`, "elements: {}\n");
  git("-C", source, "add", "--all");
  git("-C", source, "commit", "--quiet", "--message", "Start");

  const page = await open("/settings");
  await press("Add a project");
  await page.getByLabel("Repository").fill(source);
  await press("Add");
  await page.getByLabel("Project", { exact: true }).selectOption("blank");
  await page.waitForURL(/project=blank/);
  for (const [link, advice] of [
    ["Fleet", "abumi setup"],
    ["Inbox", "Nothing waits for you"],
    ["Memory", "abumi remember"],
    ["Knowledge map", "abumi init"],
    ["Link graph", "[[Name]]"],
    ["Decisions and rules", "abumi adr new"],
    [/^Rules$/, ".abumi/rules.yaml"],
    ["Alerts", "No alerts"],
    ["Runs", "abumi run"],
    ["Traces", "No traces yet"],
    ["Settings", "Hosted"],
  ]) {
    await follow(link);
    await see(advice);
  }
  await press("Remove blank");
  await press("Remove", dialog());
  await follow("Fleet");
  await see("No such project");
  expectProblems(/status of 404/);
});
