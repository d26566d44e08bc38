import { clientOf } from '../api/client'
import { perSandbox } from '../lib/remember'
import { Uploads } from './uploads.svelte'

/** What the tab keeps of a sandbox while another one is shown. */
export const memoryOf = perSandbox(({ location, name }) => ({
  path: '',
  uploads: new Uploads(clientOf(location), name),
}))
