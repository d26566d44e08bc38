<!-- @component This computer as a server: who is paired with it, and a link for one more. -->
<script lang="ts">
  import type { State } from '../api/types'
  import { moment } from '../lib/format'
  import { Task } from '../lib/task.svelte'
  import Confirm from '../ui/Confirm.svelte'
  import CopyBlock from '../ui/CopyBlock.svelte'
  import Dot from '../ui/Dot.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import Section from '../ui/Section.svelte'
  import Visible from '../ui/Visible.svelte'
  import { devicesApi, type Invitation } from './calls'

  let { app }: { app: State } = $props()

  const inviting = new Task()
  const devices = $derived(app.devices ?? [])
  let address = $state('')
  let made = $state.raw<{ invitation: Invitation; at: string[] }>()
  // A device that is new since the link was made has spent it.
  const invitation = $derived(devices.every(({ id }) => made?.at.includes(id)) ? made?.invitation : undefined)

  function invite(event: SubmitEvent) {
    event.preventDefault()
    made = undefined
    return inviting.run(async () => {
      made = { invitation: await devicesApi.invite(address.trim()), at: devices.map(({ id }) => id) }
    })
  }
</script>

{#if app.service.listen || devices.length}
  <Section title="Paired devices">
    <p class="dim">
      {#if app.service.listen}This computer listens at <code>{app.service.listen}</code>. A paired device
        works in its sandboxes.
      {:else}This computer does not listen now, so these cannot connect.{/if}
    </p>
    {#if devices.length}
      <ul class="col" aria-label="Devices">
        {#each devices as device (device.id)}
          <li class="row">
            <Dot tone={device.connected ? 'good' : 'off'} />
            <div class="grow">
              <p class="clip"><b><Visible text={device.name} /></b></p>
              <p class="dim">
                {device.connected ? 'Connected' : `Last seen ${moment(device.lastSeen)}`} · paired
                {moment(device.pairedAt)}
              </p>
            </div>
            <Confirm
              opener="Revoke…"
              title="Revoke this device?"
              verb="Revoke"
              action={() => devicesApi.revoke(device.id)}
            >
              <p><b><Visible text={device.name} /></b> is cut off at once. Its sandboxes stay here.</p>
            </Confirm>
          </li>
        {/each}
      </ul>
    {/if}
    {#if app.service.listen}
      <form class="row" onsubmit={invite}>
        <input
          class="grow"
          aria-label="Address in the link"
          placeholder="This computer’s address, as the device reaches it (optional)"
          spellcheck="false"
          maxlength="300"
          bind:value={address}
        />
        <button disabled={inviting.busy}>Make a pairing URL</button>
      </form>
      <ProblemNote problem={inviting.problem} />
      {#if invitation}
        <CopyBlock label="Pairing URL" text={invitation.link} />
        <p class="dim">
          It pairs one device, whoever has it, until {moment(invitation.expiresAt)}.
          {#if invitation.others?.length}Its address is a guess. This computer also has
            {invitation.others.join(', ')}.{/if}
        </p>
      {/if}
    {/if}
  </Section>
{/if}
