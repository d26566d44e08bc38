import { GB, MB } from '../lib/format'

/** The points of a minute's samples in a box of 59 by 10, with the newest at the right edge. */
export function outline(samples: number[], top: number): string {
  return samples
    .map(
      (value, index) =>
        `${60 - samples.length + index},${(10 - (top > 0 ? (10 * value) / top : 0)).toFixed(1)}`,
    )
    .join(' ')
}

/** A round cap that leaves about half as much again to grow. */
export function raisedCap(used: number, cap: number): number {
  const wanted = 1.5 * Math.max(used, cap)
  const step = wanted > GB ? GB : 64 * MB
  return Math.ceil(wanted / step) * step
}
