<!-- @component Adds a namespace of a cluster, or changes its settings, once the person has seen what that does. -->
<script lang="ts">
  import { untrack } from 'svelte'
  import { service } from '../api/service.svelte'
  import type { Schemas } from '../api/types'
  import { Loaded } from '../lib/task.svelte'
  import Field from '../ui/Field.svelte'
  import ProblemNote from '../ui/ProblemNote.svelte'
  import { Adding } from './adding.svelte'
  import AddingStatus from './AddingStatus.svelte'
  import { suggestRemoteName } from './address'
  import { remotesApi, type ClusterPlan } from './calls'
  import {
    clusterAddress,
    readSettings,
    settingFields,
    showSettings,
    splitCluster,
    type TypedSettings,
  } from './cluster'
  import PlanSummary from './PlanSummary.svelte'

  interface Props {
    /** The one to begin with. It may be empty. */
    address: string
    /** The name of the remote that has that address already. */
    stored?: string
    added: (name: string) => void
    back?: () => void
  }
  let { address, stored, added, back }: Props = $props()

  const id = $props.id()
  const adding = new Adding()
  const contexts = new Loaded<Schemas['KubeContext'][]>()
  const plan = new Loaded<ClusterPlan>()
  const typed = $state<{ context?: string; namespace?: string; name?: string }>(
    untrack(() => splitCluster(address)),
  )
  const settings = $state<TypedSettings>({})
  let kubeconfig = $state('')
  let current = $state.raw<TypedSettings>({})

  const context = $derived(
    contexts.value?.find(({ name }) => name === typed.context) ??
      contexts.value?.find(({ current }) => current) ??
      contexts.value?.[0],
  )
  const namespace = $derived(typed.namespace ?? context?.namespace ?? '')
  const name = $derived(stored ?? typed.name ?? suggestRemoteName(`k8s://${namespace}`, adding.taken))
  const request = $derived({
    name: name.trim(),
    address: stored ? address : clusterAddress(context?.name ?? '', namespace.trim()),
    cluster: readSettings(settings),
    kubeEnv: kubeconfig.trim() ? { KUBECONFIG: kubeconfig.trim() } : undefined,
  })
  const ready = $derived(plan.value?.problems.length === 0)
  const verb = $derived(plan.value?.creates.length ? 'Create and connect' : stored ? 'Apply' : 'Connect')

  const list = () => contexts.load(() => remotesApi.contexts(kubeconfig.trim()))

  async function check() {
    await plan.load(() => remotesApi.plan(request))
    if (plan.value?.joins && !Object.keys(settings).length) current = showSettings(plan.value.settings)
  }

  function submit(event: SubmitEvent) {
    event.preventDefault()
    return ready ? adding.add(request, added) : check()
  }

  void untrack(() => (stored ? check() : list()))
</script>

<!-- A plan holds only for what was typed when it was made. -->
<form class="col" aria-label="Cluster" onsubmit={submit} oninput={() => plan.clear()}>
  <fieldset class="col" disabled={adding.busy}>
    {#if !stored}
      <Field label="Context" control="{id}-context">
        <select
          id="{id}-context"
          disabled={!context}
          bind:value={() => context?.name, (to) => (typed.context = to)}
        >
          {#each contexts.value ?? [] as { name } (name)}<option>{name}</option>{/each}
        </select>
        {#if contexts.value?.length === 0}
          <p class="dim" role="status">
            The kubeconfig has no context. Log in to the cluster as you do for kubectl, or name another file
            below.
          </p>
        {/if}
        <ProblemNote problem={contexts.problem} retry={list} />
      </Field>
      <Field label="Namespace" control="{id}-namespace">
        <input
          id="{id}-namespace"
          class="mono"
          autocomplete="off"
          spellcheck="false"
          bind:value={() => namespace, (text) => (typed.namespace = text)}
        />
        <p class="dim">
          Paddock needs rights in this namespace alone, and shows what it will create there first.
        </p>
      </Field>
      <Field label="Call it" control="{id}-name">
        <input
          id="{id}-name"
          autocomplete="off"
          spellcheck="false"
          bind:value={() => name, (text) => (typed.name = text)}
        />
      </Field>
    {/if}
    <details open={!!stored || contexts.value?.length === 0}>
      <summary>The cluster’s settings</summary>
      <div class="col more">
        <Field label="Kubeconfig" control="{id}-kubeconfig">
          <input
            id="{id}-kubeconfig"
            class="mono"
            placeholder={stored ? 'As before' : 'The usual one, or the full path of another'}
            spellcheck="false"
            bind:value={kubeconfig}
            onchange={list}
          />
        </Field>
        {#each settingFields as { key, label, placeholder } (key)}
          <Field {label} control="{id}-{key}">
            <input
              id="{id}-{key}"
              class="mono"
              {placeholder}
              autocomplete="off"
              spellcheck="false"
              bind:value={() => settings[key] ?? current[key] ?? '', (text) => (settings[key] = text)}
            />
          </Field>
        {/each}
      </div>
    </details>
  </fieldset>
  {#if plan.value}<PlanSummary plan={plan.value} />{/if}
  <ProblemNote problem={plan.problem} />
  <AddingStatus {adding} />
  <div class="row">
    {#if back && !adding.busy}<button type="button" class="quiet" onclick={back}>Use a server…</button>{/if}
    <span class="grow dim" role="status">{plan.loading ? 'Checking the cluster…' : ''}</span>
    {#if adding.busy}
      <button type="button" onclick={() => adding.cancel()}>Cancel</button>
    {:else}
      <button class="primary" disabled={plan.loading || !(stored || context) || !service.connected}>
        {ready ? verb : 'Check'}
      </button>
    {/if}
  </div>
</form>

<style>
  .more {
    padding-top: 12px;
  }
</style>
