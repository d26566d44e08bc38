<!-- @component Does in the page what the window's menus, its close button and a launch ask for. -->
<script lang="ts">
  import { onMount } from 'svelte'
  import type { Bridge, WindowRequest } from '../api/desktop'
  import { local, shownMachine } from '../api/shown.svelte'
  import { service } from '../api/service.svelte'
  import { pageHref, sandboxHref } from '../lib/route'
  import { router } from '../lib/router.svelte'
  import { opened } from '../tasks/opened'
  import FolderDrop from './FolderDrop.svelte'
  import QuitDialog from './QuitDialog.svelte'
  import { neighbour } from './neighbour'
  import { offered } from './offered.svelte'

  let { bridge }: { bridge: Bridge } = $props()

  let leaving = $state<'close' | 'quit'>()

  function offer(folders: string[]) {
    offered.folders = [...offered.folders, ...folders]
    router.go(pageHref('new', local))
  }

  function step(by: 1 | -1) {
    const { route } = router
    const shown = route.page === 'sandbox' ? { name: route.name, location: shownMachine.location } : undefined
    const next = service.whole && neighbour(service.whole, shown, by, opened.all)
    if (next) router.go(sandboxHref(next.name, undefined, next.location))
  }

  function follow(request: WindowRequest) {
    if (request.kind === 'show') router.go(pageHref(request.page))
    else if (request.kind === 'folders') offer(request.folders)
    else if (request.kind === 'next') step(1)
    else if (request.kind === 'previous') step(-1)
    else leaving = request.kind
  }

  onMount(() => {
    const take = async () => (await bridge.TakeRequests()).forEach(follow)
    void take()
    return window.runtime?.EventsOn('requests', () => void take())
  })
</script>

<FolderDrop {bridge} />
{#if leaving}{#key leaving}<QuitDialog
      {bridge}
      how={leaving}
      closed={() => (leaving = undefined)}
    />{/key}{/if}
