import { expect, test } from 'vitest'
import { clusterAddress, readSettings, showSettings, splitCluster } from './cluster'

test('a context keeps its slashes and colons', () => {
  const context = 'arn:aws:eks:eu-west-1:1234:cluster/staging'
  expect(splitCluster(clusterAddress(context, 'agents'))).toEqual({ context, namespace: 'agents' })
  expect(splitCluster('k8s://staging')).toEqual({})
})

test('only what was typed is sent, and an emptied field resets its setting', () => {
  expect(readSettings({})).toEqual({})
  expect(readSettings({ runtimeClass: ' gvisor ', nodeSelector: ' ' })).toEqual({
    runtimeClass: 'gvisor',
    nodeSelector: {},
  })
  const nodeSelector = { pool: 'agents', 'example.com/spot': '' }
  expect(readSettings(showSettings({ nodeSelector }))).toEqual({ nodeSelector })
})
