import { parseCredential } from '../lib/route'
import { bridge } from './desktop'
import type { Problem, WebDoor } from './types'

const tokenKey = 'paddock.token'
let ticket: string | undefined

export const runUI = 'Run `paddock ui` in a terminal, and open the address that it gives.'

/** Moves a token or ticket out of the address, where history would keep it. */
export function takeCredential(returnTo = '#/'): boolean {
  const credential = parseCredential(location.hash)
  if (!credential) return false
  if (credential.kind === 'token') sessionStorage.setItem(tokenKey, credential.value)
  else ticket = credential.value
  history.replaceState(null, '', location.pathname + location.search + returnTo)
  return true
}

/** Finds the API. In the window this also starts the service if need be. */
export async function findEndpoint(
  redeem: (url: string, ticket: string) => Promise<WebDoor>,
): Promise<WebDoor> {
  if (bridge) return bridge.Connect()
  if (ticket) {
    const once = ticket
    ticket = undefined
    sessionStorage.setItem(tokenKey, (await redeem(location.origin, once)).token)
  }
  const token = sessionStorage.getItem(tokenKey)
  if (token) return { url: location.origin, token }
  throw {
    code: 'unauthorized',
    message: 'This page has no access to Paddock.',
    next: runUI,
  } satisfies Problem
}
