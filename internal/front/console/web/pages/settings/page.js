// The server: its projects, its keys, who did what, and how an agent joins.

import { href } from "../../lib/router.js";
import { tabs } from "../../ui/controls.js";
import { page, sheet } from "../../ui/page.js";
import { audit } from "./audit.js";
import { connect } from "./connect.js";
import { keys } from "./keys.js";
import { projectList } from "./projects.js";

const PROJECTS = { name: "", label: "Projects", view: projectList };
const PARTS = [
  PROJECTS,
  { name: "keys", label: "Keys", view: keys },
  { name: "audit", label: "Audit log", view: audit },
  { name: "connect", label: "Connect an agent", view: connect },
];

/** @param {Route} route */
export function view({ path: [name] }) {
  const part = PARTS.find((p) => p.name === name) ?? PROJECTS;
  const links = PARTS.map((p) => ({ label: p.label, href: href(["settings", p.name]), current: p === part }));
  return page("Settings", { tabs: tabs("Parts of the settings", links) }, sheet(part.name, part.view()));
}
