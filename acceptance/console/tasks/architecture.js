import { test } from "node:test";
import { open, see, tool } from "../stage.js";

test("a badge appears on the diagram when another process starts a session, and goes when it ends", async () => {
  const page = await open("/architecture/shop");
  const box = page.locator('a.box[data-element="shop.store"]');
  const badge = box.locator(".dg-leases", { hasText: "indexer" });
  await box.waitFor();

  const { sessionId } = await tool("start_work_session", { task: "Add an index on orders", agentName: "indexer", elements: ["shop.store"] });
  await badge.waitFor();
  await box.click();
  await see("Add an index on orders", page.locator(".dg-panel"));
  await tool("finish_work_session", { sessionId, summary: "Added it." });
  await badge.waitFor({ state: "detached" });
});
