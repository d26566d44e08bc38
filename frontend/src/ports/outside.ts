import { bridge } from '../api/desktop'
import type { Problem } from '../api/types'
import { webAddress } from './address'

const problem = (message: string, next: string): Problem => ({ code: 'unavailable', message, next })
const byHand = 'Paste the address into your browser.'

/** Opens the address that `find` gives in the computer's browser, and never in the app. Call it during a click. */
export async function openOutside(find: () => Promise<string> | string): Promise<void> {
  if (bridge) {
    return bridge.OpenPage(await find()).catch((cause) => {
      throw problem(`The page could not be opened: ${cause}.`, byHand)
    })
  }
  // Before anything is awaited: later, a browser would take the tab for a pop-up.
  const tab = emptyTab()
  try {
    visit(tab, await find())
  } catch (thrown) {
    tab.close()
    throw thrown
  }
}

function emptyTab(): Window {
  const tab = window.open('', '_blank')
  if (!tab) throw problem('Your browser blocked the new tab.', 'Allow pop-ups for this page, and try again.')
  // The tab starts with a way back to the app, and with a copy of the storage that holds the token.
  tab.opener = null
  tab.sessionStorage.clear()
  return tab
}

function visit(tab: Window, address: string) {
  if (!webAddress(address))
    throw problem('That is not an http or https address.', 'Ask the agent for another.')
  if (tab.closed) throw problem('The new tab was closed too soon.', byHand)
  // By a link, which can keep the app's address from the page.
  const link = Object.assign(tab.document.createElement('a'), { href: address, rel: 'noreferrer' })
  tab.document.documentElement.appendChild(link).click()
}
