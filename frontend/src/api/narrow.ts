import type { Remote, State } from './types'

/** The state as if one machine were the only one. The remotes stay. */
export function narrow(whole: State, at: string): State {
  const here = <T extends { location?: string }>(list: T[]) =>
    list.filter(({ location }) => (location || 'local') === at)
  const remote = whole.remotes?.find(({ name }) => name === at)
  return {
    ...whole,
    ...(remote && reportedState(remote, whole)),
    sandboxes: here(whole.sandboxes),
    approvals: here(whole.approvals),
    jobs: here(whole.jobs),
  }
}

/** A server that has not answered yet has null for its lists. */
function reportedState(
  { allows, service, settings, agents, keys, revisions, remedy }: Remote,
  own: State,
): Partial<State> {
  return {
    service: {
      ...service,
      // The folders that are sent there keep this computer's paths.
      userHome: own.service.userHome,
      hostIsolation: service.hostIsolation && allows.host,
    },
    settings,
    agents: agents ?? [],
    keys: { ...keys, secrets: keys.secrets ?? [] },
    revisions,
    remedy,
  }
}
