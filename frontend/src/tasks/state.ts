import type { Approval, Sandbox } from '../api/types'
import { count, moment } from '../lib/format'
import { statusOf, type Tone } from '../lib/status'
import { isNews } from '../project/setup'
import type { TaskSandbox } from './calls'

/** In the order in which they want the person. */
export const phases = [
  'asking',
  'conflict',
  'ready',
  'working',
  'failed',
  'idle',
  'pushed',
  'landed',
] as const
export type Phase = (typeof phases)[number]

export interface TaskState {
  phase: Phase
  label: string
  tone: Tone
  /** It may be the agent's words. */
  detail?: string
}

export const approvalsOf = ({ name, location }: Sandbox, approvals: Approval[]) =>
  approvals.filter((it) => it.sandbox === name && it.location === location)

export const atWork = ({ state, agentStatus }: Sandbox) =>
  state === 'running' && !!agentStatus && agentStatus.state !== 'finished'

export function stateOf(sandbox: TaskSandbox, approvals: Approval[]): TaskState {
  const { state, reason, setup, agentStatus: agent } = sandbox
  const asking = { phase: 'asking', label: 'Needs you', tone: 'warn' } as const
  if (state === 'failed' || state === 'unreachable')
    return { phase: 'failed', ...statusOf(sandbox), detail: reason }
  if (approvalsOf(sandbox, approvals).length) return asking
  if (state === 'paused') return { ...asking, detail: reason }
  if (state === 'preparing') return { phase: 'working', label: 'Starting', tone: 'good' }
  if (state === 'running' && isNews(setup) && setup.holdsAgent)
    return setup.state === 'failed'
      ? { phase: 'failed', ...statusOf(sandbox), detail: setup.reason }
      : { phase: 'working', label: 'Setting up', tone: 'good' }
  if (!atWork(sandbox)) return outcomeOf(sandbox)
  return agent?.state === 'waiting'
    ? { ...asking, detail: agent.reason }
    : { phase: 'working', label: 'Working', tone: 'good', detail: agent?.activity }
}

/** What has become of the work, if all of it has left the sandbox. */
export function deliveryOf({ task }: TaskSandbox): (TaskState & { time: string }) | undefined {
  const { unlanded, landed, pushed, tree } = task
  if (unlanded || task.conflicts?.length) return
  if (pushed && pushed.tree !== landed?.tree && (!landed || pushed.tree === tree)) {
    const label = pushed.pullRequest ? 'Pull request opened' : `Pushed to ${pushed.remote}`
    return { phase: 'pushed', label, tone: 'off', detail: moment(pushed.time), time: pushed.time }
  }
  if (!landed) return
  const { into, time } = landed
  return { phase: 'landed', label: `Landed on ${into}`, tone: 'off', detail: moment(time), time }
}

function outcomeOf(sandbox: TaskSandbox): TaskState {
  const { task, agentStatus: agent } = sandbox
  const delivery = deliveryOf(sandbox)
  // A failure is old news once the person has landed the work all the same.
  if (agent && !(delivery && Date.parse(delivery.time) > Date.parse(agent.since))) {
    if (agent.outcome === 'failed')
      return { phase: 'failed', label: 'Failed', tone: 'bad', detail: agent.reason }
    if (agent.outcome === 'interrupted')
      return { phase: 'failed', label: 'Interrupted', tone: 'warn', detail: agent.reason }
  }
  if (task.conflicts?.length)
    return { phase: 'conflict', label: 'In conflict', tone: 'warn', detail: task.conflicts.join(', ') }
  if (task.unlanded) {
    const detail = task.ahead ? count(task.ahead, 'commit') : count(task.files, 'file')
    return { phase: 'ready', label: 'Ready to review', tone: 'good', detail }
  }
  if (task.counting && agent && !delivery)
    return { phase: 'working', label: 'Counting changes', tone: 'good' }
  const label = agent?.outcome ? 'Finished with no changes' : statusOf(sandbox).label
  return delivery ?? { phase: 'idle', label, tone: 'off' }
}

/** As in "2 commits ahead of main, 1 behind". */
export function standing({ task }: TaskSandbox): string {
  const base = task.base || task.start.slice(0, 8)
  const parts = [
    task.ahead ? `${count(task.ahead, 'commit')} ahead of ${base}` : '',
    task.behind
      ? task.ahead
        ? `${task.behind} behind`
        : `${count(task.behind, 'commit')} behind ${base}`
      : '',
  ].filter(Boolean)
  return (parts.join(', ') || `level with ${base}`) + (task.uncommitted ? ', with uncommitted work' : '')
}
