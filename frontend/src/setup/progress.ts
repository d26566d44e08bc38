import type { Download, Job } from '../api/types'
import { bytes, bytesOf, duration } from '../lib/format'

export function describeDownload(download: Download): string {
  if (!download.total) return download.bytes ? bytes(download.bytes) : 'Waiting for the registry…'
  const facts = [bytesOf(download.bytes, download.total)]
  if (download.bytesPerSecond) facts.push(`${bytes(download.bytesPerSecond)}/s`)
  if (download.secondsLeft) facts.push(`${duration(download.secondsLeft)} left`)
  return facts.join(' · ')
}

export function describeLayer(layer: Download['layers'][number]): string {
  if (layer.complete) return 'done'
  return layer.total ? bytesOf(layer.bytes, layer.total) : 'waiting'
}

/** Whether the image is unlikely to come from where the job looks for it. */
export function needsAnotherWay(job?: Job): boolean {
  if (job?.state === 'running') return job.download?.silent ?? false
  return job?.error?.code === 'no_registry' || job?.error?.code === 'no_image'
}
