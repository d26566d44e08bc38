<!-- @component A path on one line. Where room is short, its folders give way before its name. -->
<script lang="ts">
  import Visible from '../ui/Visible.svelte'

  let { path }: { path: string } = $props()

  const cut = $derived(path.lastIndexOf('/') + 1)
</script>

<span class="path grow" title={path}>
  <span class="clip"><Visible text={path.slice(0, cut)} /></span><span class="name clip">
    <Visible text={path.slice(cut)} />
  </span>
</span>

<style>
  .path {
    display: flex;
  }
  .name {
    flex: none;
    max-width: 100%;
  }
</style>
