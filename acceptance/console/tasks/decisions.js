import assert from "node:assert/strict";
import { test } from "node:test";
import { follow, open, see } from "../stage.js";

test("a decision leads to what replaces it, and on to its rule's findings and baseline", async () => {
  const page = await open("/decisions");
  const detail = page.getByRole("article");
  await see("binds nobody");
  await follow("ADR-0007 All storage", detail);
  await detail.getByRole("cell", { name: "transactions" }).waitFor();
  assert.equal(await detail.getByRole("link", { name: "PostgreSQL" }).getAttribute("rel"), "noopener noreferrer");
  await follow("no-db-from-handlers");
  await see("api/handlers/export.go", page.getByRole("region", { name: "Baseline" }));
  await follow("mail-stands-alone");
  await see("mail/receipt.go:3");
});

test("the chart opens a month's top three", async () => {
  const page = await open("/decisions/alerts");
  await follow("16 blocks and 15 warnings");
  await page.getByRole("row", { name: /^no-db-from-handlers 16 0/ }).waitFor();
});
