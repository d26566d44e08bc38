export const containersUse =
  'A Docker of its own, for docker build, run and compose. It sees none of this computer’s.'

export const containersCost =
  'It weakens the isolation: the sandbox may then make namespaces and mounts, so more of the kernel is open to it, ' +
  'and a flaw there could let it out. What runs in its containers is not asked about command by command.'

export const notOnCluster =
  'A sandbox on a cluster cannot run containers: that takes rights which its pod must not have.'
