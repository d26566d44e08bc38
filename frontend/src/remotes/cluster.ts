import type { Schemas } from '../api/types'

const scheme = 'k8s://'

export const isCluster = (address: string) => address.startsWith(scheme)

export const clusterAddress = (context: string, namespace: string) => `${scheme}${context}/${namespace}`

/** A context's name may have slashes of its own. */
export function splitCluster(address: string): { context?: string; namespace?: string } {
  const [, context, namespace] = /^k8s:\/\/(.+)\/([^/]*)$/.exec(address) ?? []
  return { context, namespace }
}

export const settingFields = [
  { key: 'runtimeClass', label: 'Runtime class', placeholder: 'None, or one such as gvisor' },
  { key: 'nodeSelector', label: 'Node selector', placeholder: 'Any node, or labels such as pool=agents' },
  { key: 'storageClass', label: 'Storage class', placeholder: 'The cluster’s default' },
  { key: 'pullSecret', label: 'Pull secret', placeholder: 'None' },
  { key: 'image', label: 'Base image', placeholder: 'The default' },
] as const

/** A cluster's settings as they are typed. One that is left out stays as it is. */
export type TypedSettings = Partial<Record<(typeof settingFields)[number]['key'], string>>

export const showSettings = ({ nodeSelector = {}, ...rest }: Schemas['Cluster'] = {}): TypedSettings => ({
  ...rest,
  nodeSelector: Object.entries(nodeSelector)
    .map((label) => label.join('='))
    .join(', '),
})

export function readSettings({ nodeSelector, ...rest }: TypedSettings): Schemas['ChangeCluster'] {
  const labels = nodeSelector?.match(/[^\s,]+/g)?.map((label) => {
    const [name = '', value = ''] = label.split(/=(.*)/)
    return [name, value] as const
  })
  return {
    ...Object.fromEntries(Object.entries(rest).map(([key, text]) => [key, text.trim()])),
    ...(nodeSelector !== undefined && { nodeSelector: Object.fromEntries(labels ?? []) }),
  }
}
