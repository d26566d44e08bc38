import { once } from 'node:events'
import { connect } from 'node:net'
import { join } from 'node:path'

export const stageVariable = 'PADDOCK_STAGE'

/** An image whose registry does not answer: nothing listens on that port. */
export const unreachableImage = '127.0.0.1:1/none:latest'

/** What stage/main.go has set up. */
export interface Stage {
  dir: string
  env: string[]
  image: string
  modelUrl: string
  modelKey: string
}

export const stage = () => JSON.parse(process.env[stageVariable] ?? '') as Stage

export const lineSocket = () => join(stage().dir, 'line.sock')

async function order(words: string) {
  const socket = connect(lineSocket()).resume()
  socket.write(`${words}\n`)
  await once(socket, 'end')
}

/** Sets how the way to the registry behaves, also for downloads under way. */
export const setLine = (line: 'fast' | 'slow' | 'cut') => order(line)

/** Breaks every SSH connection to the stage's computer and turns new ones away: now, or after 1 MB more. */
export const setSSH = (line: 'cut' | 'unstable' | 'restored') => order(`ssh ${line}`)
