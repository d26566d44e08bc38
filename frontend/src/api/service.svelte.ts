import { call, localClient, noAnswer, refreshEndpoint } from './client'
import { bridge, clientKind } from './desktop'
import { runUI, takeCredential } from './endpoint'
import { narrow } from './narrow'
import { shownMachine } from './shown.svelte'
import { toProblem } from './problem'
import type { Problem, ServiceEvent, State } from './types'

const staleToken: Problem = {
  code: 'unauthorized',
  message: 'This page no longer has access to Paddock.',
  next: runUI,
}

const hashOf = (url: string) => /#\/.*/.exec(url)?.[0]

/** The event stream, and the last state that it brought. */
class Connection {
  /** The state of this computer, with the sandboxes, approvals and jobs of every remote. */
  whole = $state.raw<State>()
  status = $state<'connecting' | 'online' | 'offline' | 'quit'>('connecting')
  problem = $state.raw<Problem>()
  quit = $state.raw<ServiceEvent['quit']>()
  /** Counts connections, since revisions start anew with each service. */
  epoch = $state(0)

  /** The state of the machine that is shown. */
  readonly state = $derived(this.whole && narrow(this.whole, shownMachine.location))
  /** Without one that is being added in place of a namesake. */
  readonly remotes = $derived(
    (this.whole?.remotes ?? []).filter(({ name }, at, all) => all.findIndex((it) => it.name === name) === at),
  )
  /** The machine that is shown, if that is a remote. */
  readonly remote = $derived(this.remotes.find(({ name }) => name === shownMachine.location))
  /** Whether this computer's service answers. */
  readonly connected = $derived(this.status === 'online')
  /** Whether the machine that is shown does. */
  readonly online = $derived(this.connected && (!shownMachine.remote || this.remote?.state === 'connected'))
  readonly rulesRevision = $derived(`${this.epoch}.${this.state?.revisions.rules}`)
  readonly activityRevision = $derived(`${this.epoch}.${this.state?.revisions.activity}`)
  readonly hostRulesRevision = $derived(`${this.epoch}.${this.state?.revisions.hostRules}`)
  readonly mcpServersRevision = $derived(`${this.epoch}.${this.state?.revisions.mcpServers}`)
  readonly trafficRevision = $derived(`${this.epoch}.${this.state?.revisions.traffic}`)
  readonly userHome = $derived(this.state?.service.userHome ?? '')

  #socket?: WebSocket
  #timer?: number
  #attempt = 0
  #failures = 0
  #waiters: (() => void)[] = []

  start() {
    takeCredential()
    window.addEventListener('hashchange', ({ oldURL }) => {
      if (takeCredential(hashOf(oldURL))) void this.connect()
    })
    void this.connect()
  }

  async connect() {
    const attempt = this.#disconnect()
    try {
      await refreshEndpoint()
      if (attempt === this.#attempt) this.#listen(attempt)
    } catch (thrown) {
      if (attempt === this.#attempt) this.#fail(toProblem(thrown))
    }
  }

  /** Waits for the state to agree with a call, whose answer can come before the news of it. */
  async until(location: string, holds: (state: State) => boolean): Promise<void> {
    while (!this.whole || !holds(narrow(this.whole, location)))
      await new Promise<void>((wake) => this.#waiters.push(wake))
  }

  /** Ends the current attempt, so that its late results are passed over. */
  #disconnect(): number {
    clearTimeout(this.#timer)
    this.#socket?.close()
    return ++this.#attempt
  }

  #listen(attempt: number) {
    this.#socket = localClient.openSocket(`/v1/events?client=${clientKind}&usage=true`)
    this.#socket.onmessage = ({ data }: MessageEvent<string>) =>
      this.#receive(JSON.parse(data) as ServiceEvent)
    this.#socket.onclose = async () => {
      if (attempt !== this.#attempt) return
      const problem = bridge ? noAnswer : await diagnose()
      if (attempt === this.#attempt) this.#fail(problem)
    }
  }

  #receive(event: ServiceEvent) {
    if (event.type === 'quit') {
      this.#disconnect()
      this.status = 'quit'
      this.quit = event.quit
    } else if (event.type === 'state' && event.state) {
      const wasOnline = this.online
      this.whole = event.state
      this.status = 'online'
      if (this.online && !wasOnline) this.epoch++
      this.problem = undefined
      this.#failures = 0
      this.#waiters.splice(0).forEach((wake) => wake())
    }
  }

  #fail(problem: Problem) {
    const refused = !bridge && problem.code === 'unauthorized'
    this.status = 'offline'
    this.problem = refused ? { ...problem, next: runUI } : problem
    // Only a new address can fix a refused token.
    if (refused) return
    this.#timer = window.setTimeout(() => void this.connect(), Math.min(250 * 2 ** this.#failures++, 5000))
  }
}

/** A WebSocket does not tell why it closed; a plain request does. */
async function diagnose(): Promise<Problem> {
  const code = await call(localClient.http().GET('/v1/devices')).then(
    () => undefined,
    (thrown) => toProblem(thrown).code,
  )
  return code === 'unauthorized' ? staleToken : noAnswer
}

export const service = new Connection()
