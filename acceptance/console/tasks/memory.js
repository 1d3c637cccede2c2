import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, expectProblems, follow, gone, open, press, see, tool } from "../stage.js";

test("a memory is written, confirmed, promoted and superseded", async () => {
  const page = await open("/memory");
  const detail = page.getByRole("article");
  await press("Write");
  await page.getByLabel("The fact").fill("Restore last night's dump before a release. See [[Store]].");
  await page.getByLabel("Title").fill("Rollback drill");
  await dialog().getByLabel("Element").fill("nowhere");
  await press("Remember");
  await dialog().getByRole("alert").waitFor();
  expectProblems(/status of 40[04]/);

  await tool("remember", { title: "Meanwhile", content: "Fonts are served from the same host." });
  await page.getByText("Meanwhile").waitFor({ state: "attached" });
  assert.equal(await page.getByLabel("Title").inputValue(), "Rollback drill");
  await dialog().getByLabel("Element").fill("shop.store");
  await press("Remember");
  await see("Migrations only add", detail); // its link was waiting for this title

  await press("Confirm");
  await see("1 confirmation", detail);
  await press("Promote");
  await page.getByLabel("Evidence").fill("It was done for the last release.");
  await page.getByLabel("Sources").fill("The release log");
  await page.getByLabel("Where it applies").fill("Production");
  await press("Verify");
  await see("by architect", detail);

  await press("Supersede");
  await page.getByLabel("The fact").fill("The pipeline restores a dump by itself.");
  await press("Supersede", dialog());
  await see("Supersedes", detail);
  const { memories } = await tool("recall", { query: "Rollback drill", limit: 1 });
  assert.deepEqual([memories[0].content, memories[0].elements], ["The pipeline restores a dump by itself.", ["shop.store"]]);
});

test("the rail sorts memories, and search finds Japanese", async () => {
  const page = await open("/memory");
  await follow("Stale 1", page.getByRole("navigation", { name: "Trays" }));
  await gone("Headers over 8 KB");
  await see("Nightly stock import");
  await follow(/^All/);
  await page.getByLabel("Search by meaning").fill("端数");
  await gone("Nightly stock import");
  await see("消費税の端数処理");
});

test("the map shows what nobody knows, and the graph leads to memories", async () => {
  const page = await open("/memory/map");
  await see("Nothing known", page.getByRole("link", { name: /^Mail/ }));
  await follow(/^Cart/);
  await see("Cart in the session");
  await follow("Link graph");
  await follow("Money is integer yen");
  await see("No float crosses");
});
