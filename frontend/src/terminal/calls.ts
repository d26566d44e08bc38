import { call, named, type Client } from '../api/client'

export const terminalApi = ({ http }: Client) => ({
  list: (name: string) => call(http().GET('/v1/local/sandboxes/{name}/terminals', named(name))),
  close: (name: string, id: string) =>
    call(http().DELETE('/v1/local/sandboxes/{name}/terminals/{id}', { params: { path: { name, id } } })),
  pasteImage: (name: string, image: ArrayBuffer) =>
    call(
      http().POST('/v1/local/sandboxes/{name}/pasted-images', {
        ...named(name),
        body: '',
        bodySerializer: () => image,
        headers: { 'Content-Type': 'application/octet-stream' },
      }),
    ),
})
