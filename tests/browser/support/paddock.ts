import { execFile } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Sandbox, State, WebDoor } from '../../../frontend/src/api/types'
import { stage } from './stage'

export interface ToolResult {
  exitCode: number
  stdout: string
  stderr: string
}

/** The command line of the stage's user. */
export class Paddock {
  readonly program = join(stage().dir, 'bin', 'paddock')
  readonly userHome = join(stage().dir, 'user')
  readonly env: Record<string, string>
  readonly #callers = new AbortController()

  constructor(
    overrides: Record<string, string> = {},
    /** The remote that its commands are for. */
    readonly remote?: string,
  ) {
    const pairs = stage().env.map((pair) => pair.split(/=(.*)/s, 2) as [string, string])
    this.env = { ...Object.fromEntries(pairs), ...overrides }
  }

  #start(program: string, args: string[], input = '') {
    const options = { env: this.env, cwd: this.userHome, signal: this.#callers.signal }
    const running = promisify(execFile)(program, args, options)
    running.child.stdin?.on('error', () => undefined).end(input)
    const output = running.then(({ stdout }) => stdout)
    // A command that is left running is ended with its test, and that is no failure.
    output.catch(() => undefined)
    return { child: running.child, output }
  }

  /** Both machines have the same disk, so a folder that is not to be a copy is shared as the server's own. */
  #aim(args: string[]) {
    const [command = ''] = args
    if (!this.remote || ['ui', 'quit', 'remote'].includes(command)) return args
    const live = ['create', 'share'].includes(command) && !args.some((arg) => arg.endsWith(':copy'))
    return ['--remote', this.remote, ...args, ...(live ? ['--on-server'] : [])]
  }

  run(...args: string[]) {
    return this.#start(this.program, this.#aim(args)).output
  }

  feed(input: string, ...args: string[]) {
    return this.#start(this.program, this.#aim(args), input).output
  }

  podman(...args: string[]) {
    return (this.remote ? new Paddock() : this).#start('podman', args).output
  }

  async json<T>(...args: string[]) {
    return JSON.parse(await this.run(...args, '--json')) as T
  }

  /** Runs a script in a sandbox as the person, with no approval. */
  shell(sandbox: string, script: string) {
    return this.run('exec', sandbox, '--', 'sh', '-c', script)
  }

  /** Calls the exec tool as an agent would. */
  ask(sandbox: string, command: string, env?: Record<string, string>) {
    const call = this.#start(
      this.program,
      this.#aim(['tool', sandbox, 'exec']),
      JSON.stringify({ command, env }),
    )
    return {
      result: async () => JSON.parse(await call.output) as ToolResult,
      leave: () => call.child.kill(),
    }
  }

  /** Makes a folder in the user's home. */
  folder(path: string) {
    mkdirSync(join(this.userHome, path), { recursive: true })
    return join(this.userHome, path)
  }

  /** Starts the service if need be. */
  ui() {
    return this.json<WebDoor & { api: string }>('ui')
  }

  async #fetch(path: string, request?: RequestInit) {
    const { api, token } = await this.ui()
    const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' }
    return (await (await fetch(api + path, { ...request, headers })).json()) as unknown
  }

  async state() {
    return (await this.#fetch('/v1/state')) as State
  }

  changeSettings(change: object) {
    return this.#fetch('/v1/settings', { method: 'PATCH', body: JSON.stringify(change) })
  }

  skipWizard() {
    return this.changeSettings({ setUp: true })
  }

  sandboxes() {
    return this.json<Sandbox[]>('ls')
  }

  async removeSandboxes() {
    for (const { name } of await this.sandboxes()) await this.run('rm', '--force', name)
  }

  /** Ends the commands that are still running. */
  close() {
    this.#callers.abort()
  }
}
