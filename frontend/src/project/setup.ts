import type { ProjectSetup, SetupLog } from './calls'

/** More would make every redraw slow. The command line prints all that is kept. */
export const longestLog = 60_000

export const noLog: SetupLog = { run: '', log: '', next: 0 }

export const pending = ({ state }: ProjectSetup) => state === 'waiting' || state === 'running'

/** Whether the person should be told of it without asking. */
export const isNews = (setup?: ProjectSetup): setup is ProjectSetup =>
  !!setup && setup.state !== 'done' && !setup.skipped

/** Joins the next stretch of a log to what is shown, and keeps the end. */
export function extend(shown: SetupLog, next: SetupLog): SetupLog {
  const follows = shown.run === next.run && !next.cut
  const whole = (follows ? shown.log : '') + next.log
  const cut = next.cut || (follows && shown.cut) || whole.length > longestLog
  return { ...next, cut, log: whole.slice(-longestLog), partial: next.partial?.slice(-1000) }
}

export const holds = (script: string, lines: string) => `\n${script}\n`.includes(`\n${lines}\n`)

export const withLines = (script: string, lines: string) =>
  holds(script, lines) ? script : [script.trimEnd(), lines].filter(Boolean).join('\n')

/** Changes when a run begins or ends, after which an earlier refusal, such as "still running", is no longer true. */
export const stageOf = (setup?: ProjectSetup) => `${setup?.run} ${setup?.state}`
