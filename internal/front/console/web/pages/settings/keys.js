import { projects, refusal, SCOPES, whoami } from "../../lib/account.js";
import { call } from "../../lib/api.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { now } from "../../lib/format.js";
import { button, field } from "../../ui/controls.js";
import { ask, closeDialog, openDialog } from "../../ui/dialog.js";
import { paged } from "../../ui/page.js";
import { badge, loaded, notice, snippet, table, time } from "../../ui/parts.js";
import { intro } from "./intro.js";

/** @typedef {Output<"list_keys">["keys"][number]} Key */

const HEADS = ["Owner", "For", "Scope", "Projects", "Made", "Ends", ""];

/** @param {Key} key */
const hasEnded = ({ revokedAt, expiresAt }) => !!revokedAt || (!!expiresAt && Date.parse(expiresAt) <= now());

export function keys() {
  const refused = refusal("admin");
  /** @param {Output<"list_keys">} listing */
  const list = ({ keys }) =>
    paged(
      keys.toSorted((a, b) => Number(hasEnded(a)) - Number(hasEnded(b))),
      50,
      (part) => table("Keys", HEADS, part.map(line)),
    );
  return [
    intro(
      "Keys",
      "Give an agent write scope. Review scope is for people: it approves, answers and verifies.",
      button("Make a key", create, { kind: "primary", icon: "plus", needs: "admin", shortcut: "n" }),
    ),
    refused ? notice("plain", refused) : loaded(read("list_keys", {}, []), list),
  ];
}

/** @param {string} id */
export const projectName = (id) => projects().data?.projects.find((project) => project.id === id)?.name ?? id;

/** @param {Key} key */
function line(key) {
  const own = key.id === whoami().data?.keyId;
  const ends = key.revokedAt ? badge("Revoked", "bad") : hasEnded(key) ? badge("Expired") : key.expiresAt ? time(key.expiresAt) : "Never";
  const action = !hasEnded(key) && button("Revoke", () => revoke(key, own), { kind: "quiet", name: `Revoke the ${key.scope} key of ${key.owner}` });
  const owner = h(".actions", key.owner, own && badge("This one", "accent"));
  return {
    key: key.id,
    cells: [owner, key.name, badge(key.scope), key.projects.map(projectName).join(", ") || "All", time(key.createdAt), ends, action],
  };
}

/** @param {Key} key @param {boolean} own */
function revoke({ id, owner, scope }, own) {
  ask({
    title: `Revoke the ${scope} key of ${owner}?`,
    text: own ? "You are signed in with it, and will be signed out." : "It stops working at once, on every replica.",
    confirm: "Revoke",
    danger: true,
    run: () => call("revoke_key", { id }),
    done: "Revoked.",
  });
}

function create() {
  const choice = (/** @type {{id: string, name: string}} */ p) => h("option", { value: p.id }, p.name);
  ask({
    title: "Make a key",
    fields: () => [
      h(".fields", field("Owner", { name: "owner", placeholder: whoami().data?.owner }), field("What it is for", { name: "name" })),
      h(
        ".fields",
        field("Scope", { name: "scope", options: SCOPES, value: "write" }),
        field("Ends", { name: "expires", placeholder: "90d, or 2030-01-31", hint: "Left empty, it ends when yours does." }),
      ),
      h(
        ".field",
        h(
          "label",
          h("span", "Project"),
          h("select", { name: "project" }, h("option", { value: "" }, "All of yours"), projects().data?.projects.map(choice)),
        ),
      ),
    ],
    confirm: "Make the key",
    run: async (value) => {
      const scope = SCOPES.find((s) => s === value("scope")) ?? "read";
      const { key } = await call("create_key", {
        scope,
        owner: value("owner"),
        name: value("name"),
        expires: value("expires"),
        projects: [value("project")].filter(Boolean),
      });
      openDialog("The new key", () =>
        h(
          ".stack",
          h("h2", "The new key"),
          h("p.soft", "Copy it now. It is not shown again."),
          snippet(key),
          h(".actions.end", button("Done", closeDialog, { kind: "primary" })),
        ),
      );
    },
  });
}
