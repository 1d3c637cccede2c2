import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, follow, open, press, see, tool } from "../stage.js";

const card = (page, text) => page.locator(".fleet-card", { hasText: text });

test("a card appears when another process starts a session, and disturbs neither typing nor selection", async () => {
  const page = await open("/fleet");
  await see("Live");
  const box = page.getByLabel("Filter sessions");
  await box.pressSequentially("ach");
  await page.waitForURL(/q=ach/);
  await page.keyboard.press("Shift+ArrowLeft");
  const before = await card(page, "Send Retry-After").boundingBox();

  await tool("start_work_session", { task: "Cache the catalogue", agentName: "newcomer", elements: ["shop.inventory"] });
  await see("shop.inventory", card(page, "newcomer"));

  assert.deepEqual(await box.evaluate((e) => [e === document.activeElement, e.value, e.selectionStart, e.selectionEnd]), [true, "ach", 2, 3]);
  const after = await card(page, "Send Retry-After").boundingBox();
  assert.deepEqual([after.x, after.y], [before.x, before.y]);
});

test("a quiet session is marked, and cancelling it frees its lease", async () => {
  const page = await open("/fleet");
  await follow("Quiet");
  await card(page, "Send Retry-After").waitFor({ state: "detached" });
  await see("Quiet ·", card(page, "gemini"));
  await press("Cancel the session of gemini");
  await press("Cancel the session", dialog());
  await card(page, "gemini").waitFor({ state: "detached" });
  const { sessions } = await tool("list_work_sessions", { activeOnly: true });
  assert.ok(sessions.length > 0 && !sessions.some((s) => s.leases.includes("shop.mail")));
});
