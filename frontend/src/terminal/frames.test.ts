import { expect, test } from 'vitest'
import { Channel, inputFrames } from './frames'

test('a long paste arrives whole, in small messages', () => {
  const input = Uint8Array.from({ length: 70_000 }, (_, index) => index % 251)
  const frames = inputFrames(input)
  expect(frames.every((frame) => frame[0] === Channel.stdin && frame.length < 64_000)).toBe(true)
  expect(frames.flatMap((frame) => [...frame.subarray(1)]).join()).toBe(input.join())
})
