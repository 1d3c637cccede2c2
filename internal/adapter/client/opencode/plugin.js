// Passes opencode's events to `abumi hook opencode` and acts on its answers.
// Where abumi is not installed, or fails, it does nothing.
import { spawn } from "node:child_process"

const guarded = /^(write|edit|apply_patch|bash|abumi_.*)$/
const reads = /^(read|grep)$/

export const Abumi = async ({ client, directory }) => {
  const parents = new Map() // of sub-agents' sessions
  const open = new Set()

  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id)) : id)

  async function ask(session, payload) {
    open.add(rootOf(session))
    const answer = await hook({ ...payload, cwd: directory, rootSession: rootOf(session) }, directory)
    if (answer.notice) {
      client.tui.showToast({ body: { message: answer.notice, variant: "warning" } }).catch(() => {})
    }
    return answer
  }

  async function idle(id, event) {
    const { sendBack } = await ask(id, event)
    if (!sendBack) return
    const parts = [{ type: "text", text: sendBack, synthetic: true }]
    await client.session.promptAsync({ path: { id }, body: { parts } }).catch(() => {})
  }

  async function end(sessionID) {
    if (open.delete(sessionID)) await hook({ type: "session.deleted", properties: { sessionID }, cwd: directory }, directory)
  }

  return {
    dispose: () => Promise.all([...open].map(end)),

    event: async ({ event }) => {
      const { info, sessionID: id = info?.id } = event.properties ?? {}
      if (event.type === "session.created" && info?.parentID) parents.set(id, info.parentID)
      if (parents.has(id)) return
      if (event.type === "session.created") await ask(id, event)
      if (event.type === "session.idle") await idle(id, event)
      if (event.type === "session.deleted") await end(id)
    },

    "chat.message": async (input, output) => {
      const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic)
      if (typed.length === 0) return
      const { context } = await ask(input.sessionID, { input, output: { parts: typed } })
      if (!context) return
      const { id, sessionID, messageID } = output.parts.at(-1)
      output.parts.push({ id: id + "a", sessionID, messageID, type: "text", text: context, synthetic: true })
    },

    "tool.execute.before": async (input, output) => {
      if (!guarded.test(input.tool) && !reads.test(input.tool)) return
      const { deny } = await ask(input.sessionID, { input, output })
      if (deny) throw new Error(deny)
    },

    "tool.execute.after": async (input, output) => {
      if (!guarded.test(input.tool)) return
      const { content, structuredContent } = output ?? {}
      const { context } = await ask(input.sessionID, { input, output: { content, structuredContent } })
      if (!context || !output) return
      if (content) content.push({ type: "text", text: context })
      else output.output += "\n\n" + context
    },
  }
}

function hook(payload, cwd) {
  return new Promise((resolve) => {
    const child = spawn("abumi", ["hook", "opencode"], { cwd, stdio: ["pipe", "pipe", "ignore"], timeout: 30000, windowsHide: true })
    let out = ""
    child.stdout.setEncoding("utf8").on("data", (chunk) => (out += chunk))
    child.on("error", () => resolve("")).on("close", () => resolve(out))
    child.stdin.on("error", () => {}).end(JSON.stringify(payload))
  })
    .then(JSON.parse)
    .catch(() => ({}))
}
