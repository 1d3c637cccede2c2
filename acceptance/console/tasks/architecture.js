import assert from "node:assert/strict";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { test } from "node:test";
import { follow, open, press, see, stage, tool } from "../stage.js";

const boxOf = (id) => stage.page.locator(`a.box[data-element="${id}"]`);
const panel = () => stage.page.locator(".dg-panel");

/** Clicks twice where a box is, as slowly as a hand does. */
async function doubleClick(id) {
  const { x, y, width } = await boxOf(id).boundingBox();
  await stage.page.mouse.move(x + width - 20, y + 20);
  for (const clickCount of [1, 2]) {
    await stage.page.mouse.down({ clickCount });
    await stage.page.mouse.up({ clickCount });
    await stage.page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

test("double clicks lead from the context down to files, and the breadcrumbs back", async () => {
  const page = await open("/");
  await see("Places orders", page.locator(".dg-caption"));
  await doubleClick("shop");
  await doubleClick("shop.gateway");
  await doubleClick("shop.gateway.handlers");
  for (const text of ["api/handlers/limit.go", "All storage goes through a service", "no-db-from-handlers", "Routes"]) await see(text, panel());
  await follow("Shop", page.getByRole("navigation", { name: "Levels" }));
  await boxOf("shop.mail").waitFor();
});

test("a drag pans without selecting, and a box under the coming panel still opens", async () => {
  const page = await open("/architecture/shop");
  const before = await boxOf("shop.orders").boundingBox();
  await page.mouse.move(before.x + 20, before.y + 20);
  await page.mouse.down();
  await page.mouse.move(1220, before.y + 50, { steps: 4 });
  await page.mouse.up();
  const after = await boxOf("shop.orders").boundingBox();
  assert.deepEqual([Math.round(after.x), Math.round(after.y - before.y), await panel().count()], [1200, 30, 0]);
  await doubleClick("shop.orders");
  await boxOf("shop.orders.cart").waitFor();
});

test("the keyboard opens a link's imports, zooms, switches overlays, focuses, and goes down and up", async () => {
  const page = await open("/architecture/shop");
  await page.getByRole("link", { name: /^Mail uses Orders/ }).press("Enter");
  await see("mail/receipt.go:3", panel());
  await see("mail-stands-alone", panel());
  await page.keyboard.press("Escape");
  await panel().waitFor({ state: "detached" });

  const { width } = await boxOf("shop.mail").boundingBox();
  await page.keyboard.press("+");
  assert.ok((await boxOf("shop.mail").boundingBox()).width > width);
  await page.keyboard.press("4");
  await see("@shop/finance", boxOf("shop.billing"));

  await boxOf("shop.billing").press("Enter");
  await see("Focus", panel());
  await page.keyboard.press("f");
  await boxOf("shop.mail").waitFor({ state: "detached" });
  await page.keyboard.press("o");
  await boxOf("shop.billing.tax").waitFor();
  await page.keyboard.press("u");
  await see("@shop/checkout", boxOf("shop.mail"));
});

test("a crowded view has pages, and a selected box brings its own", async (t) => {
  const file = `${process.env.SHOP}/.abumi/model/crowd.yaml`;
  const parts = Array.from({ length: 25 }, (_, i) => `  part${i + 10}: {}\n`);
  const page = await open("/architecture/shop.store");
  await mkdir(dirname(file));
  t.after(() => rm(dirname(file), { recursive: true }));
  await writeFile(file, `within: shop.store\nelements:\n${parts.join("")}`);
  await see("1 of 2");
  await page.keyboard.press("]");
  await boxOf("shop.store.part34").waitFor();
  await open("/architecture?select=shop.store.part34");
  await see("2 of 2");
  await open("/fleet");
});

test("a view is saved as SVG", async () => {
  const page = await open("/architecture/shop.billing");
  const [download] = await Promise.all([page.waitForEvent("download"), press("Export as SVG")]);
  assert.equal(download.suggestedFilename(), "shop.billing.svg");
  assert.match(await readFile(await download.path(), "utf8"), /^<svg .*>消費税計算</s);
});

test("a badge appears on the diagram when another process starts a session, and goes when it ends", async () => {
  const page = await open("/architecture/shop");
  await boxOf("shop.store").waitFor();
  const box = boxOf("shop.store");
  const badge = box.locator(".dg-leases", { hasText: "indexer" });
  await page.keyboard.press("-");
  const before = await box.boundingBox();

  const { sessionId } = await tool("start_work_session", { task: "Add an index on orders", agentName: "indexer", elements: ["shop.store"] });
  await badge.waitFor();
  assert.deepEqual(await box.boundingBox(), before);
  await box.click();
  await see("Add an index on orders", panel());
  await tool("finish_work_session", { sessionId, summary: "Added it." });
  await badge.waitFor({ state: "detached" });
});
