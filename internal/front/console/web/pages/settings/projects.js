import { projects } from "../../lib/account.js";
import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { capital } from "../../lib/format.js";
import { button, field } from "../../ui/controls.js";
import { ask } from "../../ui/dialog.js";
import { badge, empty, facts, loaded, notice, time } from "../../ui/parts.js";
import { act } from "../../ui/toast.js";
import { intro } from "./intro.js";

/** @typedef {Output<"list_projects">["projects"][number]} Project */

export function projectList() {
  return [
    intro(
      "Projects",
      "The server follows each one's default branch, so what binds is what was merged.",
      button("Add a project", add, { kind: "primary", icon: "plus", needs: "admin", shortcut: "n" }),
    ),
    loaded(projects(), ({ projects }) =>
      projects.length ? h(".stack", projects.map(card)) : empty("architecture", "No projects yet", "Add a repository by its git address."),
    ),
  ];
}

/** @param {Project} project */
function card(project) {
  const { id, name, source, hosted, branch, commit, changedAt, problem } = project;
  const sync = () => act(() => call("sync_project", { id }), "Fetched.");
  const actions = [
    button("Fetch now", sync, { needs: "write" }),
    button("Remove", () => remove(project), { kind: "quiet", needs: "admin", name: `Remove ${name}` }),
  ];
  return h(
    ".card.stack.tight",
    { key: id },
    h(".heading", h(".actions", h("h3", name), badge(hosted ? "Hosted" : "Working folder")), hosted && h(".actions", actions)),
    problem && notice("warn", capital(problem)),
    facts([
      ["Id", h("code", id)],
      ["Source", h("code", source)],
      ["In force", hosted && [h("code", `${branch} at ${commit?.slice(0, 12)}`), changedAt && [", since ", time(changedAt)]]],
    ]),
  );
}

function add() {
  ask({
    title: "Add a project",
    fields: () => [
      field("Repository", { name: "source", required: true, hint: "A git address, or a path on the server." }),
      h(".fields", field("Branch", { name: "branch", placeholder: "Its default" }), field("Folder", { name: "folder", placeholder: "Its root" })),
    ],
    confirm: "Add",
    run: (value) => call("add_project", { source: value("source"), branch: value("branch"), folder: value("folder") }),
    done: "Added.",
  });
}

/** @param {Project} project */
function remove({ id, name }) {
  ask({
    title: `Remove ${name}?`,
    text: "The server stops serving it. The repository is not touched.",
    confirm: "Remove",
    danger: true,
    run: () => call("remove_project", { id }),
    done: "Removed.",
  });
}
