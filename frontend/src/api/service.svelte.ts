import { api, noAnswer, openDoor, openSocket } from './client'
import { bridge, clientKind } from './desktop'
import { runUI, takeCredential } from './door'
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
  state = $state.raw<State>()
  status = $state<'connecting' | 'online' | 'offline' | 'quit'>('connecting')
  problem = $state.raw<Problem>()
  /** Counts connections, since revisions start anew with each service. */
  epoch = $state(0)

  readonly online = $derived(this.status === 'online')
  readonly rulesRevision = $derived(`${this.epoch}.${this.state?.revisions.rules}`)
  readonly activityRevision = $derived(`${this.epoch}.${this.state?.revisions.activity}`)
  readonly hostRulesRevision = $derived(`${this.epoch}.${this.state?.revisions.hostRules}`)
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
    const attempt = this.#hangUp()
    try {
      await openDoor()
      if (attempt === this.#attempt) this.#listen(attempt)
    } catch (thrown) {
      if (attempt === this.#attempt) this.#fail(toProblem(thrown))
    }
  }

  /** Waits for the state to agree with a call, whose answer can come before the news of it. */
  async until(holds: (state: State) => boolean): Promise<void> {
    while (!this.state || !holds(this.state)) await new Promise<void>((wake) => this.#waiters.push(wake))
  }

  /** Ends the current attempt, so that its late results are passed over. */
  #hangUp(): number {
    clearTimeout(this.#timer)
    this.#socket?.close()
    return ++this.#attempt
  }

  #listen(attempt: number) {
    this.#socket = openSocket(`/v1/events?client=${clientKind}&usage=true`)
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
      this.#hangUp()
      this.status = 'quit'
    } else if (event.type === 'state' && event.state) {
      if (!this.online) this.epoch++
      this.state = event.state
      this.status = 'online'
      this.problem = undefined
      this.#failures = 0
      this.#waiters.splice(0).forEach((wake) => wake())
    }
  }

  #fail(problem: Problem) {
    const refused = !bridge && problem.code === 'unauthorized'
    this.status = 'offline'
    this.problem = refused ? { ...problem, next: runUI } : problem
    // Only a new address can mend a refused token.
    if (refused) return
    this.#timer = window.setTimeout(() => void this.connect(), Math.min(250 * 2 ** this.#failures++, 5000))
  }
}

/** A WebSocket does not tell why it closed; a plain request does. */
async function diagnose(): Promise<Problem> {
  const code = await api.rules().then(
    () => undefined,
    (thrown) => toProblem(thrown).code,
  )
  return code === 'unauthorized' ? staleToken : noAnswer
}

export const service = new Connection()
