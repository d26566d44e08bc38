import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { lineSocket, stageVariable } from './stage'

const program = fileURLToPath(new URL('../../../build/bin/paddock-stage', import.meta.url))

/** Starts the stage for the whole run, and returns what ends it. */
export default async function startStage() {
  if (process.env[stageVariable]) return
  // In a group of its own, so that Ctrl-C leaves it alive to clean up.
  const child = spawn(program, { stdio: ['pipe', 'pipe', 'inherit'], detached: true })
  const ended = once(child, 'exit')
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  const first = await Promise.race([lines.next(), ended.then(() => undefined)])
  if (!first || first.done) throw new Error('The stage did not start. Run the tests with `make browser`.')
  process.env[stageVariable] = first.value

  // Tests run in another process, and reach the stage's input through this socket.
  const server = createServer((socket) =>
    socket.once('data', (word) => {
      child.stdin.write(word)
      void lines.next().then(() => socket.end())
    }),
  ).listen(lineSocket())

  return async () => {
    server.close()
    child.stdin.end()
    await ended
    if (child.exitCode !== 0) throw new Error('The stage could not clean up.')
  }
}
