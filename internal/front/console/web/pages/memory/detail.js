// One memory in full, with all that a person can do to it.

import { call } from "../../lib/api.js";
import { read } from "../../lib/data.js";
import { h } from "../../lib/dom.js";
import { capital, count } from "../../lib/format.js";
import { href } from "../../lib/router.js";
import { button } from "../../ui/controls.js";
import { icon } from "../../ui/icon.js";
import { badge, bullets, elementLink, facts, loaded, masthead, notice, section, time } from "../../ui/parts.js";
import { addressOf, prose } from "../../ui/prose.js";
import { act } from "../../ui/toast.js";
import { edit, erase, verify, write } from "./forms.js";
import { trustBadge } from "./trust.js";

/** @typedef {import("./forms.js").Memory} Memory */

/** @param {string} id */
export function memoryDetail(id) {
  return loaded(read("get_memory", { memory: id }, ["memory", "record"]), ({ memory, body, trust, advice, history }) => [
    masthead(
      memory.title || `Untitled ${memory.kind}`,
      [trustBadge(trust), badge(capital(memory.kind)), h("span", memory.author), time(memory.createdAt)],
      actions(memory),
    ),
    warnings(memory, advice, trust === "suspect" ? "warn" : "info"),
    prose(body),
    about(memory),
    grounds(memory),
    section("History", h("ol.history", [{ action: "written", by: memory.author, at: memory.createdAt }, ...history].toReversed().map(event))),
  ]);
}

/** @param {Memory} memory */
function actions(memory) {
  const ref = { memory: memory.id };
  const destroy = button("Erase", () => erase(memory), { kind: "quiet", needs: "review" });
  if (memory.state !== "active") {
    return [button("Restore", () => act(() => call("restore_memory", ref), "It is back in search."), { needs: "review" }), destroy];
  }
  return [
    button("Confirm", () => act(() => call("confirm_memory", ref), "Confirmed."), { icon: "check", needs: "write", shortcut: "c" }),
    !memory.verified && button("Promote", () => verify(memory), { needs: "review", shortcut: "p" }),
    button("Supersede", () => write(memory), { needs: "write", shortcut: "s" }),
    button("Edit", () => edit(memory), { kind: "quiet", needs: "review", shortcut: "e" }),
    button("Retire", () => act(() => call("retire_memory", ref), "Retired. Restore brings it back."), { kind: "quiet", needs: "review" }),
    destroy,
  ];
}

/** @param {Memory} memory @param {string[]} advice @param {Tone} tone */
function warnings({ verify, elsewhere }, advice, tone) {
  const lines = [verify, ...[...advice, elsewhere].map((line) => line && `${capital(line)}.`)].filter(Boolean);
  return lines.length > 0 && notice(tone, lines.join("\n"));
}

/** @param {{target: string, to: string, id?: string}} link */
function chip(link) {
  const address = addressOf(link);
  const mark = link.to === "element" ? "element" : link.to === "adr" ? "decision" : "memory";
  return h(address ? "a.chip" : "span.chip", { href: address }, icon(mark), h("span", link.target, !address && " (not written yet)"));
}

/** @param {Memory} memory */
function about(memory) {
  const byID = (/** @type {string} */ id) => chip({ target: id, to: "memory", id });
  const linked = memory.links || memory.backlinks || memory.supersedes || memory.supersededBy;
  const use = [count(memory.confirmations ?? 0, "confirmation"), count(memory.citations ?? 0, "citation")].join(", ");
  return section(
    "About",
    facts([
      ["Elements", memory.elements?.map(elementLink) ?? "The whole project"],
      ["Files", memory.files?.map((file) => h("div.mono", file))],
      ["Keywords", memory.keywords?.join(", ")],
      ["Links", memory.links?.map(chip)],
      ["Backlinks", memory.backlinks?.map(chip)],
      ["Supersedes", memory.supersedes?.map(byID)],
      ["Superseded by", memory.supersededBy && byID(memory.supersededBy)],
      ["Graph", !!linked && h("a", { href: href(["memory", "graph"], { around: memory.id }) }, "Show the links around it")],
      ["Freshness", `${Math.round((memory.freshness ?? 0) * 100)}% · ${use}`],
      ["Verified", memory.verified && [`by ${memory.verified.by}, `, time(memory.verified.at)]],
      ["Session", memory.sessionId && h("a.mono", { href: href(["fleet", memory.sessionId]) }, memory.sessionId)],
    ]),
  );
}

/** @param {Memory} memory */
function grounds({ grounds }) {
  /** @param {{text: string, answer?: string}} doubt */
  const doubt = ({ text, answer }) => [text, " ", answer ? h("span.soft", `Answer: ${answer}`) : badge("No answer", "warn")];
  return (
    grounds &&
    section(
      "Grounds",
      facts([
        ["Evidence", bullets(grounds.evidence)],
        ["Sources", bullets(grounds.sources)],
        ["Objections", bullets(grounds.objections?.map(doubt))],
        ["Not checked", bullets(grounds.unverified?.map(doubt))],
        ["Applies to", grounds.appliesTo],
      ]),
    )
  );
}

/** @param {Output<"get_memory">["history"][number]} event */
function event({ action, by, at, title, content }) {
  const before = content && h("details", h("summary", "The text before"), h("p.well", title && h("strong", title, "\n"), content));
  return h("li", { key: `${at} ${action}` }, capital(action), h("span.soft", ` · ${by}`), time(at), before);
}
