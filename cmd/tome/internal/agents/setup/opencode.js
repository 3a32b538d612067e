// Connects OpenCode to Tome. 'tome setup' writes this file, and replaces any change to it.
import { execFile } from "node:child_process"

const serverCommand = SERVER_COMMAND
const hookCommand = HOOK_COMMAND

// The user's copy of this plugin is loaded first, and gives way to the repository's.
const latest = (globalThis[Symbol.for("tome.plugins")] ??= new Map())

export const Tome = async ({ client, directory }) => {
  const sessions = new Map()
  const running = new Set()
  latest.set(directory, sessions)

  // A subagent's session is reported under the conversation that started it.
  async function session(id) {
    if (!sessions.has(id)) {
      const parent = (await client.session.get({ path: { id } })).data?.parentID
      sessions.set(id, parent ? { root: (await session(parent)).root, agent: id } : { root: id })
    }
    return sessions.get(id)
  }

  // hook returns the context that Tome gives. It never fails, so a machine without Tome works as before.
  function hook(s, event, fields) {
    if (latest.get(directory) !== sessions) return ""
    const reply = new Promise((resolve) => {
      const child = execFile(hookCommand[0], hookCommand.slice(1), { timeout: 10000 }, (_, stdout) => resolve(stdout))
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ hook_event_name: event, session_id: s.root, agent_id: s.agent, cwd: directory, ...fields }))
    })
      .then((stdout) => JSON.parse(stdout).hookSpecificOutput.additionalContext)
      .catch(() => "")
      .finally(() => running.delete(reply))
    running.add(reply)
    return reply
  }

  // opening returns what the conversation starts with, if that is due: first, and after a compaction.
  async function opening(s) {
    if (s.agent || s.opened) return ""
    s.opened = true
    return hook(s, "SessionStart", { source: s.compacted ? "compact" : "startup" })
  }

  return {
    config: async (config) => {
      config.mcp ??= {}
      if (!config.mcp.tome || config.mcp.tome === latest.server) config.mcp.tome = latest.server = { type: "local", command: serverCommand }
    },
    "command.execute.before": async ({ sessionID, command, arguments: words }) => {
      const s = await session(sessionID)
      s.typed = `/${command} ${words}`
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const s = await session(sessionID)
      if (s.agent) return
      const prompt = s.typed ?? parts.filter((p) => p.type === "text" && !p.synthetic).map((p) => p.text).join("\n")
      s.typed = undefined
      await Promise.all(running)
      const text = (await opening(s)) + (await hook(s, "UserPromptSubmit", { prompt }))
      // Parts are ordered by id.
      if (text) parts.push({ id: `${parts.at(-1)?.id ?? "prt_" + message.id}t`, sessionID, messageID: message.id, type: "text", synthetic: true, text })
    },
    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      if (!["bash", "read", "edit", "write", "apply_patch"].includes(tool)) return
      const s = await session(sessionID)
      s.reply = undefined
      const exit = tool === "bash" ? result.metadata?.exit : 0
      const text = (await opening(s)) + (await hook(s, exit === 0 ? "PostToolUse" : "PostToolUseFailure", {
        tool_input: { command: args.command ?? args.patchText, file_path: args.filePath, directory: args.workdir },
        tool_response: tool === "bash" ? result.output : "",
        is_interrupt: typeof exit !== "number",
      }))
      if (text) result.output += "\n\n" + text
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      const s = await session(sessionID)
      s.compacting = true
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      const s = await session(sessionID)
      if (!s.compacting) s.reply = text
    },
    event: async ({ event }) => {
      const s = sessions.get(event.properties?.sessionID)
      if (!s || s.agent) return
      if (event.type === "session.compacted") Object.assign(s, { compacting: false, compacted: true, opened: false })
      if (event.type === "session.error") s.status = "error"
      if (event.type === "session.idle") {
        hook(s, "Stop", { last_assistant_message: s.reply, status: s.status })
        Object.assign(s, { reply: undefined, status: undefined, compacting: false })
      }
    },
    // OpenCode does not wait for an event's handler, so a last stop is awaited here.
    dispose: () => Promise.all(running),
  }
}
