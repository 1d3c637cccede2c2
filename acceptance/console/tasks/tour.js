// Every view, in both themes and on a phone: nothing serious for axe, and nothing wider than the window.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { follow, open, press, settled, stage } from "../stage.js";

const DESK = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 800 };

/** The name of each view, where to start, and what to do there to reach it. */
const VIEWS = [
  ["architecture", "/architecture?select=shop.gateway"],
  ["context", "/architecture"],
  ["components", "/architecture/shop.billing?show=owners,drift"],
  ["files", "/architecture/shop.gateway.handlers"],
  ["imports", "/architecture/shop?from=shop.mail&to=shop.orders"],
  ["fleet", "/fleet"],
  ["session", "/fleet", () => follow("Retry failed invoice webhooks")],
  ["inbox", "/inbox"],
  ["change", "/inbox", (page) => follow("Split refunds").then(() => page.locator(".dg-compare").waitFor())],
  ["question", "/inbox", () => follow("terraform apply")],
  ["merge", "/inbox", (page) => follow("Allow short bursts").then(() => page.locator(".diff").waitFor())],
  ["memory", "/memory"],
  ["memory-open", "/memory", () => follow("Headers over 8 KB")],
  ["memory-write", "/memory", () => press("Write")],
  ["memory-map", "/memory/map"],
  ["memory-graph", "/memory/graph"],
  ["decision", "/decisions/adr/ADR-7"],
  ["rule", "/decisions/rules/no-db-from-handlers"],
  ["alerts", "/decisions/alerts"],
  ["runs", "/runs"],
  ["run", "/runs", () => follow("Give each plan")],
  ["retrospective", "/runs", () => follow("Give each plan").then(() => follow("Retrospective"))],
  ["traces", "/traces"],
  ["trace", "/traces", () => follow("Give each plan")],
  ["settings", "/settings"],
  ["keys", "/settings/keys"],
  ["audit", "/settings/audit"],
  ["connect", "/settings/connect"],
  ["palette", "/fleet", (page) => page.keyboard.press("Control+k").then(() => page.getByRole("combobox").fill("limit"))],
  ["help", "/memory", (page) => page.keyboard.press("?")],
];

async function seriousFindings(page) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  return violations.filter((v) => ["serious", "critical"].includes(v.impact)).map((v) => `${v.id}: ${v.nodes[0].html} ${v.nodes[0].failureSummary}`);
}

const overflowing = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, main, .sheet, .list, .detail, dialog")]
      .filter((e) => e.scrollWidth > e.clientWidth + 1)
      .map((e) => e.className || e.tagName),
  );

const shoot = (page, name) => process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });

for (const [name, path, reach] of VIEWS) {
  test(`tour: ${name}`, async (t) => {
    t.after(() => stage.page.setViewportSize(DESK));
    const page = await open(path);
    await reach?.(page);
    await page.evaluate(axe.source);
    await settled();
    await page.mouse.move(0, 0);
    const faults = [];
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await shoot(page, `${name}-${colorScheme}`);
      faults.push(...(await seriousFindings(page)));
    }
    faults.push(...(await overflowing(page)));
    await page.setViewportSize(PHONE);
    await shoot(page, `${name}-phone`);
    assert.deepEqual([...faults, ...(await overflowing(page))], []);
  });
}
