import { refusal } from "../../lib/account.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital, moment } from "../../lib/format.js";
import { paged } from "../../ui/page.js";
import { badge, empty, loaded, notice, table } from "../../ui/parts.js";
import { intro } from "./intro.js";
import { projectName } from "./keys.js";

const LATEST = 500;

export function audit() {
  const refused = refusal("review");
  return [
    intro("Audit log", `Who approved, cancelled, erased or changed access: the latest ${LATEST} entries.`),
    refused ? notice("plain", refused) : loaded(read("list_audit", { limit: LATEST }, ["changes", "questions", "memory", "runs", "record"]), list),
  ];
}

/** @param {Output<"list_audit">} log */
function list({ entries }) {
  if (!entries.length) return empty("rule", "Nothing is logged yet", "Each act that needs review or admin scope is entered here.");
  return paged(entries, 50, (part) => table("Entries", ["When", "Who", "Did", "To", "Project"], part.map(line)));
}

/** @param {Output<"list_audit">["entries"][number]} entry */
function line({ id, at, by, action, subject, project, unconfirmed }) {
  const did = h(".actions", capital(action.replaceAll("_", " ")), unconfirmed && badge("Not confirmed", "warn"));
  return { key: id, cells: [h("time", { datetime: at }, moment(at)), by, did, h("code", subject), project && projectName(project)] };
}
