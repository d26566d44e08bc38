import { call, named, noAnswer, type Client } from '../api/client'
import { bridge } from '../api/desktop'
import type { Problem, Schemas } from '../api/types'
import { bytes, GB } from '../lib/format'

export type Entry = Schemas['FileEntry']
export type Listing = Schemas['FileListing']

/** A browser holds a download until it is whole. The window and the command line stream it. */
export const mostInBrowser = 2 * GB

const at = (name: string, path: string) => ({ params: { path: { name }, query: { path } } })

export const list = ({ http }: Client, name: string, path: string) =>
  call(http().GET('/v1/local/sandboxes/{name}/files', at(name, path)))

/** What a download of the folder leaves out. */
export async function omittedFrom({ http }: Client, name: string, path: string) {
  const params = { path: { name }, query: { path, omitted: true } }
  return (await call(http().GET('/v1/local/sandboxes/{name}/files', { params }))).omitted ?? []
}

export const makeFolder = ({ http }: Client, name: string, path: string) =>
  call(http().POST('/v1/local/sandboxes/{name}/files/folders', { ...named(name), body: { path } }))

export async function readStart(
  { http }: Client,
  name: string,
  path: string,
  limit: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const params = { path: { name }, query: { path, limit } }
  const content = await call<ArrayBuffer | undefined>(
    http().GET('/v1/local/sandboxes/{name}/files/content', { params, parseAs: 'arrayBuffer' }),
  )
  return new Uint8Array(content ?? new ArrayBuffer(0))
}

/** Saves a file, or with no size a folder as a ZIP archive. Resolves to where, if that is known. */
export async function save(
  { http, location }: Client,
  name: string,
  path: string,
  size?: number,
): Promise<string> {
  const zip = size === undefined
  if (bridge) return bridge.SaveFile(location, name, path, zip)
  if (!zip && size > mostInBrowser) {
    throw {
      code: 'too_large',
      message: `A browser can download up to ${bytes(mostInBrowser)}.`,
      next: 'Use the app’s window, or `paddock files get`.',
    } satisfies Problem
  }
  const route = zip ? '/v1/local/sandboxes/{name}/files/zip' : '/v1/local/sandboxes/{name}/files/content'
  const content = await call<Blob | undefined>(http().GET(route, { ...at(name, path), parseAs: 'blob' }))
  offerDownload(content, (path.split('/').at(-1) || name) + (zip ? '.zip' : ''))
  return ''
}

/** Has the browser save it. */
export function offerDownload(content: Blob | undefined, fileName: string) {
  const link = document.createElement('a')
  // The address has the app's origin, so the type must be one that is never shown as a page.
  link.href = URL.createObjectURL(new Blob(content ? [content] : [], { type: 'application/octet-stream' }))
  link.download = fileName
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}

/** A file that the page holds, or one that the window does. */
export type Source = File | { id: string; size: number }

interface Upload {
  path: string
  replace: boolean
  signal: AbortSignal
  progress: (sent: number) => void
}

export async function upload(client: Client, name: string, source: Source, how: Upload): Promise<void> {
  if (source instanceof File) return uploadFile(client, name, source, how)
  const abort = () => void bridge?.CancelUpload(source.id)
  how.signal.addEventListener('abort', abort)
  const result = await bridge?.UploadDropped(source.id, client.location, name, how.path, how.replace)
  how.signal.removeEventListener('abort', abort)
  if (result?.problem) throw result.problem
}

/** Not with fetch, which reports no progress. */
function uploadFile(
  client: Client,
  name: string,
  file: File,
  { path, replace, signal, progress }: Upload,
): Promise<void> {
  const query = new URLSearchParams({ path, replace: String(replace) })
  const { url, headers } = client.address(`/v1/local/sandboxes/${name}/files/content?${query}`)
  const request = new XMLHttpRequest()
  const abort = () => request.abort()
  signal.addEventListener('abort', abort)
  return new Promise<void>((resolve, reject) => {
    request.open('PUT', url)
    for (const [header, value] of Object.entries(headers)) request.setRequestHeader(header, value)
    request.responseType = 'json'
    request.upload.onprogress = ({ loaded }) => progress(loaded)
    request.onload = () => (request.status < 300 ? resolve() : reject(request.response ?? noAnswer))
    request.onabort = () => reject(signal.reason)
    request.onerror = () =>
      reject({
        code: 'lost',
        message: `The upload of ${file.name} broke off.`,
        next: 'Check that the file can be read, and try again.',
      } satisfies Problem)
    request.send(file)
  }).finally(() => signal.removeEventListener('abort', abort))
}
