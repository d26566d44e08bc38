import { clientOf } from '../api/client'
import { toProblem } from '../api/problem'
import type { Approval, Problem } from '../api/types'
import { openOutside } from '../ports/outside'

/** An address whose card was answered, and is gone, but that no browser took. */
export const unopened = $state<{ page?: { address: string; problem: Problem } }>({})

/** Answers the card of a web page, and opens the address that the service gives for it. */
export async function acceptPage(card: Approval): Promise<void> {
  let address = ''
  unopened.page = undefined
  try {
    await openOutside(
      async () =>
        (address = (await clientOf(card.location).answer(card.id, { verdict: 'allow' })).open ?? ''),
    )
  } catch (thrown) {
    if (!address) throw thrown
    unopened.page = { address, problem: toProblem(thrown) }
  }
}
