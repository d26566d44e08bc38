import { shownMachine } from '../api/shown.svelte'
import { parseLocation, parseRoute, type Route } from './route'

class Router {
  route = $state.raw<Route>({ page: 'start' })

  start() {
    const follow = () => this.#show(location.hash)
    window.addEventListener('hashchange', follow)
    follow()
  }

  go(href: string) {
    location.hash = href
  }

  /** Like go, but Back skips the page that is left. */
  replace(href: string) {
    history.replaceState(null, '', href)
    this.#show(href)
  }

  #show(href: string) {
    shownMachine.location = parseLocation(href)
    this.route = parseRoute(href)
  }
}

export const router = new Router()
