import type { Checkpoint } from './calls'

/** A row of the timeline: a point to measure from, or to go back to. */
export interface Moment {
  key: string
  kind: 'turn' | 'step' | 'saves' | 'mark'
  title: string
  time: string
  /** For a turn, the checkpoint before its work. */
  checkpoint: Checkpoint
  /** For a turn, how many changes its checkpoints recorded. */
  changed: number
}

const titles: Record<Checkpoint['kind'], string> = {
  start: 'Sandbox started',
  stop: 'Sandbox stopped',
  'turn-start': 'A turn',
  'turn-end': 'End of the turn',
  'before-step': 'Your saves',
  step: 'After a command',
  manual: 'Your checkpoint',
  'before-undo': 'Before an undo',
  'after-undo': 'After an undo',
  'before-apply': 'Your folder before an apply',
}

export function titleOf({ kind, label }: Checkpoint): string {
  if (label && kind === 'step') return `After ${label}`
  return label && (kind === 'turn-start' || kind === 'manual') ? `“${label}”` : titles[kind]
}

/** Turns checkpoints into moments. Both are newest first. */
export function timeline(checkpoints: Checkpoint[]): Moment[] {
  const moments: Moment[] = []
  const turns = new Map<string, Moment>()
  const latest = new Map<string, Checkpoint>()
  for (const checkpoint of checkpoints.toReversed()) {
    const { id, kind, label, time, sandbox } = checkpoint
    // These two can be of the computer's folder, where the turns are of its copy.
    const apart = kind === 'before-apply' || kind === 'before-undo'
    const turn = kind === 'before-apply' ? undefined : checkpoint.turn
    const opens = kind === 'turn-start'
    // Commands have no checkpoint of their own to open them: they start from the one before.
    const start = opens ? checkpoint : latest.get(sandbox)
    if (!apart) latest.set(sandbox, checkpoint)
    if (turn && start && !turns.has(turn) && kind !== 'before-step') {
      const title = opens ? titleOf(checkpoint) : `Commands${kind === 'step' && label ? `: ${label}` : ''}`
      const moment: Moment = { key: turn, kind: 'turn', title, time, checkpoint: start, changed: 0 }
      turns.set(turn, moment)
      moments.push(moment)
    }
    const whole = turns.get(turn ?? '')
    if (opens && whole) continue
    if (whole && kind !== 'before-step' && kind !== 'after-undo') whole.changed += checkpoint.changed
    const inner = kind === 'step' || kind === 'turn-end' || kind === 'after-undo'
    moments.push({
      key: id,
      kind: kind === 'before-step' ? 'saves' : inner ? 'step' : 'mark',
      title: titleOf(checkpoint),
      time,
      checkpoint,
      changed: 0,
    })
  }
  return moments.reverse()
}

/** Whether a turn has changed files since a checkpoint. */
export function workedSince(newestFirst: Checkpoint[], id?: string): boolean {
  const later = newestFirst.slice(
    0,
    Math.max(
      0,
      newestFirst.findIndex((checkpoint) => checkpoint.id === id),
    ),
  )
  return later.some(({ kind, changed }) => changed > 0 && (kind === 'step' || kind === 'turn-end'))
}

/** "14:02", with the day unless it is today. */
export function clock(iso: string): string {
  const time = new Date(iso)
  const day =
    time.toDateString() === new Date().toDateString() ? {} : ({ day: 'numeric', month: 'short' } as const)
  return time.toLocaleString('en-GB', { ...day, hour: '2-digit', minute: '2-digit' })
}
