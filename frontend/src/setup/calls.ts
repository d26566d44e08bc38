import { call, type Client } from '../api/client'
import type { Schemas } from '../api/types'

export type Remedy = Schemas['Remedy']

export const setupApi = ({ http }: Client) => ({
  applyRemedy: ({ id, digest }: Remedy) => call(http().POST('/v1/local/remedies', { body: { id, digest } })),
  report: () => call(http().GET('/v1/local/report')),
})
