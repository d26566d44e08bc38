import { service } from '../api/service.svelte'
import { remember } from '../lib/remember'

const wizard = remember('wizard', { builtIn: false })

/** Whether the wizard is setting up for the built-in agent, which needs the base image and nothing installed in it. */
export const setUp = {
  get builtIn() {
    return wizard.builtIn && !service.state?.settings.setUp
  },
  set builtIn(wanted) {
    wizard.builtIn = wanted
  },
}
