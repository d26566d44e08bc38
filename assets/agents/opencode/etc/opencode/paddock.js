// Puts OpenCode's commands before Paddock's rules and reports its turns, in the words of the other agents' hooks.
import { spawn } from 'node:child_process'
import { resolve } from 'node:path'

const onlyLooks = new Set(['read', 'glob', 'grep', 'list', 'webfetch', 'websearch', 'todowrite', 'skill', 'task'])

const subject = (args) => ({ command: args?.command ?? args?.patchText, filePath: args?.filePath })

function guest(verb, event) {
  return new Promise((done, fail) => {
    const child = spawn('{{guest}}', [verb], { stdio: ['pipe', 'pipe', 'ignore'] })
    const chunks = []
    child.stdout.on('data', (chunk) => chunks.push(chunk))
    child.stdin.on('error', fail)
    child.on('error', fail)
    child.on('close', (status) =>
      status === 0 ? done(Buffer.concat(chunks).toString()) : fail(new Error('Paddock could not get this command approved, so it did not run.')),
    )
    child.stdin.end(JSON.stringify(event))
  })
}

export const Paddock = async ({ directory }) => {
  const subagents = new Set()
  const inTurn = new Set()
  // How the turn stands: its last event, and the words for that.
  let ending = ['Stop']
  let reported = Promise.resolve()
  // In order. It yields what the hook printed.
  const report = (hook_event_name, more) => (reported = reported.then(() => guest('turn', { hook_event_name, ...more })).catch(() => ''))

  return {
    'chat.message': async ({ sessionID }, { parts }) => {
      if (subagents.has(sessionID) || inTurn.has(sessionID)) return
      inTurn.add(sessionID)
      ending = ['Stop']
      const prompt = parts.find(({ type, synthetic }) => type === 'text' && !synthetic)?.text
      await report('UserPromptSubmit', { prompt, session_id: sessionID })
    },
    'tool.execute.before': async ({ tool, callID: tool_use_id }, { args }) => {
      if (typeof args?.command === 'string' && tool !== 'task') {
        const cwd = resolve(directory, typeof args.workdir === 'string' ? args.workdir : '.')
        const denial = await guest('hook', { tool_input: { command: args.command }, cwd, tool_use_id })
        if (denial) throw new Error(JSON.parse(denial).reason)
      }
      const refusal = !onlyLooks.has(tool) && (await report('PreToolUse', { tool_name: tool, tool_use_id, tool_input: subject(args) }))
      if (refusal) throw new Error(JSON.parse(refusal).hookSpecificOutput.permissionDecisionReason)
    },
    'tool.execute.after': async ({ tool, callID: tool_use_id, args }, result) => {
      if (!onlyLooks.has(tool))
        await report('PostToolUse', { tool_name: tool, tool_use_id, tool_input: subject(args), tool_response: result?.output })
    },
    'experimental.text.complete': async ({ sessionID }, { text }) => {
      if (inTurn.has(sessionID)) ending = ['Stop', { last_assistant_message: text }]
    },
    event: async ({ event: { type, properties } }) => {
      // A tool that fails has no hook after it.
      const part = properties?.part
      if (type === 'message.part.updated' && part.state?.status === 'error' && !onlyLooks.has(part.tool))
        await report('PostToolUse', { tool_name: part.tool, tool_use_id: part.callID })
      if (type === 'session.created' && properties.info.parentID) subagents.add(properties.info.id)
      if (type === 'session.error' && inTurn.has(properties.sessionID)) {
        const { name, data } = properties.error ?? {}
        ending = name === 'MessageAbortedError' ? ['Interrupt'] : ['StopFailure', { error: data?.message ?? name }]
      }
      if (type === 'session.idle' && inTurn.delete(properties.sessionID) && inTurn.size === 0) await report(...ending)
    },
    // `opencode run` would otherwise end before its last checkpoint.
    dispose: () => reported,
  }
}
