import assert from "node:assert/strict";
import { test } from "node:test";
import { dialog, follow, gone, open, press, see, tool } from "../stage.js";

test("a change request shows its diff, and approving it changes the record", async () => {
  const page = await open("/inbox");
  await follow("Split refunds");
  await see("refunds/**", page.locator(".diff"));
  await see("Refunds", page.locator(".dg-compare figure", { hasText: "After" }));
  assert.equal(await page.locator(".dg-compare .box", { hasText: "Database" }).count(), 0); // it is far from the change
  await page.keyboard.press("a");
  await press("Approve", dialog());
  await see("Approved by architect");
  await gone("Split refunds", page.locator(".list"));
  assert.ok((await tool("list_elements", {})).elements.some((e) => e.id === "shop.refunds"));
});

test("a rejection keeps its reason", async () => {
  const page = await open("/inbox");
  await follow("Let Mail read orders");
  await press("Reject");
  await page.getByLabel("Reason").fill("Pass the lines in.");
  await page.keyboard.press("Control+Enter");
  await see("Rejected by architect");
  assert.equal((await tool("list_change_requests", { status: "rejected" })).changeRequests[0].verdict.reason, "Pass the lines in.");
});

test("a recommendation becomes a change request", async () => {
  await open("/inbox");
  await follow("Tighten no-db-from-handlers");
  await press("Draft the change");
  await see("first: true");
  await gone("Guard recommendations");
});

test("a memory is verified from the inbox", async () => {
  const page = await open("/inbox");
  await follow("Cart in the session");
  await press("Promote");
  for (const label of ["Evidence", "Sources", "Where it applies", "Answer: Guests"]) await page.getByLabel(label).fill(`Given for ${label}`);
  await press("Verify");
  await gone("Cart in the session", page.locator(".list"));
});

test("a policy question is answered", async () => {
  const page = await open("/inbox");
  await follow("terraform apply");
  await page.getByRole("radio", { name: "Deny" }).check();
  await press("Answer");
  await see("This is settled");
  assert.ok(!(await tool("list_questions", {})).questions.some((q) => q.kind === "policy"));
});
