import type { Client } from '../api/client'
import { toProblem } from '../api/problem'
import type { Problem } from '../api/types'
import { sharesApi, type ChangeShares } from './calls'

/** A change of shares, which the service may want confirmed or forced before it makes it. */
export class SharesChange {
  busy = $state(false)
  /** Why the last change was not made. */
  problem = $state.raw<Problem>()
  /** What the person has to accept for the change to go on. */
  question = $state.raw<Problem>()
  #answer: (accepted: boolean) => void = () => undefined

  constructor(
    private readonly client: Client,
    private readonly sandbox: () => string,
  ) {}

  /** Resolves to whether the change was made. */
  async make(change: ChangeShares): Promise<boolean> {
    if (this.busy) return false
    this.busy = true
    this.problem = undefined
    try {
      return await this.#send(change)
    } finally {
      this.busy = false
    }
  }

  answer(accepted: boolean) {
    this.question = undefined
    this.#answer(accepted)
  }

  async #send(change: ChangeShares): Promise<boolean> {
    try {
      await sharesApi(this.client).change(this.sandbox(), change)
      return true
    } catch (thrown) {
      const problem = toProblem(thrown)
      const consent = consentFor(problem, change)
      if (!consent) {
        this.problem = problem
        return false
      }
      this.question = problem
      const accepted = await new Promise<boolean>((resolve) => (this.#answer = resolve))
      return accepted && this.#send({ ...change, ...consent })
    }
  }
}

function consentFor({ code }: Problem, change: ChangeShares): ChangeShares | undefined {
  if (code === 'unconfirmed' && !change.confirmed) return { confirmed: true }
  if (code === 'unapplied' && !change.force) return { force: true }
}
