<script lang="ts">
  import { getClient } from '../api/context'
  import type { State } from '../api/types'
  import ModeSetting from '../ui/ModeSetting.svelte'
  import Section from '../ui/Section.svelte'

  type Mode = State['settings']['cleanOnQuit']
  let { mode }: { mode: Mode } = $props()

  const client = getClient()
  const options: { value: Mode; label: string }[] = [
    { value: 'nothing', label: 'Keep everything' },
    { value: 'sandboxes', label: 'Remove sandboxes' },
    { value: 'everything', label: 'Clean everything away' },
  ]
  const stays = 'Shared folders, checkpoints, keys and work that is not applied stay.'
  const hints: Record<Mode, string> = {
    nothing: 'Sandboxes stop and keep their files. Only ephemeral ones are removed.',
    sandboxes: `Every sandbox is removed, with its home folder and logins. Images stay. ${stays}`,
    everything: `Every sandbox and every image of Paddock’s is removed, saved ones included, so set-up runs again. ${stays}`,
  }
</script>

<Section title="When Paddock quits">
  <ModeSetting
    label="When Paddock quits"
    {options}
    {hints}
    {mode}
    save={(cleanOnQuit) => client.changeSettings({ cleanOnQuit })}
  />
</Section>
