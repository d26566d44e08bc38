import type { Approval, Sandbox } from '../api/types'
import { isNews } from '../project/setup'

export type Tone = 'good' | 'warn' | 'bad' | 'off'
interface Status {
  label: string
  tone: Tone
}

const statuses: Record<Sandbox['state'], Status> = {
  preparing: { label: 'Preparing', tone: 'warn' },
  running: { label: 'Running', tone: 'good' },
  paused: { label: 'Paused', tone: 'warn' },
  stopped: { label: 'Stopped', tone: 'off' },
  unreachable: { label: 'Unreachable', tone: 'bad' },
  failed: { label: 'Failed', tone: 'bad' },
}

type AgentStatus = NonNullable<Sandbox['agentStatus']>

const agentStatuses: Record<AgentStatus['state'] | NonNullable<AgentStatus['outcome']>, Status> = {
  working: { label: 'Working', tone: 'good' },
  waiting: { label: 'Waiting for you', tone: 'warn' },
  finished: { label: 'Finished', tone: 'good' },
  done: { label: 'Finished', tone: 'good' },
  failed: { label: 'Agent failed', tone: 'bad' },
  interrupted: { label: 'Interrupted', tone: 'warn' },
}

/** What the sandbox's agent is doing, if it has had a turn, and else the sandbox's own state. */
export function activityOf(sandbox: Sandbox, approvals: Approval[]): Status {
  const waiting = approvals.some((approval) => approval.sandbox === sandbox.name)
  const agent = sandbox.state === 'running' ? sandbox.agentStatus : undefined
  const state = waiting ? 'waiting' : (agent?.outcome ?? agent?.state)
  return state ? agentStatuses[state] : statusOf(sandbox)
}

export function statusOf({ state, setup }: Sandbox): Status {
  if (state !== 'running' || !isNews(setup)) return statuses[state]
  return setup.state === 'failed'
    ? { label: 'Set-up failed', tone: 'bad' }
    : { label: 'Setting up', tone: 'warn' }
}

/** Why a sandbox cannot be used just now, and what would help. The aim follows "to", as in "browse its files". */
export function whyNotRunning({ state }: Sandbox, aim: string): string {
  const stopped = `This sandbox is not running. Start it to ${aim}.`
  return {
    running: '',
    preparing: 'Getting the sandbox ready…',
    paused: `This sandbox is paused. You can ${aim} once it goes on.`,
    unreachable: `This sandbox cannot be reached just now. You can ${aim} once it is back.`,
    stopped,
    failed: stopped,
  }[state]
}
