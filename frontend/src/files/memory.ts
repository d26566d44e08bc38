import { clientOf } from '../api/client'
import { perSandbox } from '../lib/remember'
import { Uploads } from './uploads.svelte'

/** What the tab keeps of a sandbox while another one is shown. Its folder also outlasts a reload. */
export const memoryOf = perSandbox(({ location, name, createdAt }) => {
  const key = `files ${location} ${name} ${createdAt}`
  return {
    get path() {
      return sessionStorage.getItem(key) ?? ''
    },
    set path(path) {
      sessionStorage.setItem(key, path)
    },
    uploads: new Uploads(clientOf(location), name),
  }
})
