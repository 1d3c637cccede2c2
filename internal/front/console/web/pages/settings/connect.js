import { server } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { href } from "../../lib/router.js";
import { snippet } from "../../ui/parts.js";
import { intro } from "./intro.js";

/** @param {string} title @param {View} text @param {string} command */
const way = (title, text, command) => h("section.stack.tight", h("h3", title), h("p.soft", text), snippet(command));

export function connect() {
  const key = h("a", { href: href(["settings", "keys"]) }, "a key with write scope");
  const project = server.project || "PROJECT";
  const mcp = { type: "http", url: `${location.origin}/mcp?profile=coding`, headers: { "X-API-Key": "YOUR_KEY", "Abumi-Project": project } };
  return [
    intro("Connect an agent", "Nothing changes for an agent until you wire it, and abumi setup --undo takes it out again."),
    way(
      "On this server's machine",
      "In the repository, this wires the tools and the guard into each coding agent that is installed, and proves that they work.",
      "abumi setup\nabumi doctor",
    ),
    way(
      "On a teammate's machine",
      ["Log in with ", key, " first. Sessions and memory are then shared, and the guard's verdict stays local."],
      `abumi login ${location.origin}\nabumi setup`,
    ),
    way(
      "In CI",
      ["Give the job ", key, " in its environment."],
      `ABUMI_API_URL=${location.origin}\nABUMI_PROJECT_ID=${project}\nABUMI_API_KEY=YOUR_KEY`,
    ),
    way(
      "Any MCP client, with nothing installed",
      "It gets the briefing, leases and memory. It has no guard, which needs the executable beside the code.",
      JSON.stringify({ mcpServers: { abumi: mcp } }, null, 2),
    ),
  ];
}
