import { clientOf } from '../api/client'
import { perSandbox, remember } from '../lib/remember'
import { sandboxKey } from '../lib/storage'
import { Uploads } from './uploads.svelte'

/** What the tab keeps of a sandbox while another one is shown. Its folder also outlasts a reload. */
export const memoryOf = perSandbox((sandbox) => {
  const uploads = new Uploads(clientOf(sandbox.location), sandbox.name)
  return remember(`${sandboxKey(sandbox)} files`, { path: '', uploads })
})
