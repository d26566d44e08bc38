import type { Terminal } from '@xterm/xterm'
import type { Client } from '../api/client'
import type { Attach, Exit, Problem, Size } from '../api/types'
import { Channel, inputFrames, jsonFrame, parseJSON } from './frames'

export type Attachment =
  | { is: 'connecting' | 'attached' | 'dropped' }
  | { is: 'ended'; code: number }
  | { is: 'refused'; problem: Problem }

const reportEvery = 32 * 1024

/** Joins a screen to the terminal at path, until the returned function is called. */
export function attach(
  client: Client,
  terminal: Terminal,
  path: string,
  restart: boolean,
  report: (attachment: Attachment) => void,
): () => void {
  const socket = client.openSocket(path)
  const size = (): Size => ({ cols: terminal.cols, rows: terminal.rows })
  const send = (message: Uint8Array<ArrayBuffer>) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(message)
  }
  // What is typed before the socket opens waits here.
  const early: Uint8Array<ArrayBuffer>[] = []
  const type = (input: Uint8Array) => {
    if (socket.readyState === WebSocket.CONNECTING) early.push(...inputFrames(input))
    else inputFrames(input).forEach(send)
  }
  // A page cannot stop reading a socket, so the service sends no more than a little beyond what is drawn.
  let unreported = 0
  const show = (output: Uint8Array) =>
    terminal.write(output, () => {
      if ((unreported += output.length) < reportEvery) return
      send(jsonFrame(Channel.shown, unreported))
      unreported = 0
    })
  const end = (attachment: Attachment) => {
    socket.onclose = null
    report(attachment)
  }

  socket.onopen = () => {
    // The screen is about to be drawn again. Unlike reset(), this waits its turn behind unparsed output.
    terminal.write('\x1bc')
    send(jsonFrame(Channel.open, { size: size(), restart, paced: true } satisfies Attach))
    early.splice(0).forEach(send)
    report({ is: 'attached' })
  }
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
    const message = new Uint8Array(data)
    const payload = message.subarray(1)
    if (message[0] === Channel.stdout || message[0] === Channel.stderr) show(payload)
    else if (message[0] === Channel.exit) end({ is: 'ended', code: (parseJSON(payload) as Exit).code })
    else if (message[0] === Channel.error) end({ is: 'refused', problem: parseJSON(payload) as Problem })
  }
  socket.onclose = () => report({ is: 'dropped' })

  const listeners = [
    terminal.onData((text) => type(new TextEncoder().encode(text))),
    terminal.onBinary((text) => type(Uint8Array.from(text, (char) => char.charCodeAt(0)))),
    terminal.onResize(() => send(jsonFrame(Channel.resize, size()))),
  ]
  report({ is: 'connecting' })

  return () => {
    listeners.forEach((listener) => listener.dispose())
    socket.onmessage = socket.onclose = null
    // Closing a socket that is still connecting is logged as an error.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close()
    else socket.close()
  }
}
