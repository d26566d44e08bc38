<!-- @component A file in the tree. Its name comes first: words that do not fit beside it go, the last first. -->
<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import Visible from '../ui/Visible.svelte'
  import type { Listed } from './calls'

  interface Props {
    file: Listed
    path: string
    name: string
    warning?: string
    seen?: boolean
    comments?: number
  }
  let { file, path, name, warning, seen = false, comments }: Props = $props()

  const risky = $derived(file.risky && file.change !== 'deleted')
  const lost = $derived(file.historyLost && file.change !== 'deleted')
  const alarm = $derived(warning ?? (file.unprotected ? 'not protected' : lost ? 'history lost' : undefined))
  const author = $derived(file.by && { you: 'yours', both: 'yours too' }[file.by])
  const word = $derived.by(() => {
    const { change, type, lines } = file
    if (seen) return '✓ seen'
    if (alarm) return undefined
    if (file.from) return 'moved'
    if (change === 'deleted') return 'deleted'
    if (change === 'added') return type === 'folder' ? 'new folder' : type === 'link' ? 'new symlink' : 'new'
    if (type === 'git') return file.refs ?? 'git’s records'
    if (file.risky || file.by) return undefined
    return lines?.added || lines?.removed ? `+${lines.added} −${lines.removed}` : 'changed'
  })
  const title = $derived(
    [path, alarm, risky && 'can run code', author, word].filter((part) => !!part).join(' · '),
  )
</script>

<span class={['name clip', { dim: seen, danger: alarm, gone: file.change === 'deleted' }]} {title}>
  <span class="unseen">{path.slice(0, path.length - name.length)}</span><Visible text={name} />
</span>
<span class="words" {title}>
  {#if alarm}<span class="tag bad">{alarm}</span>{/if}
  {#if author}<span class={['tag', { warn: file.by === 'both' }]}>{author}</span>{/if}
  {#if risky}<span class="tag warn">can run code</span>{/if}
  {#if word}
    <span
      class={[
        'clip',
        word === 'deleted' ? 'danger' : word.startsWith('new') ? 'tag' : 'dim',
        { refs: file.type === 'git' },
      ]}
    >
      <Visible text={word} />
    </span>
  {/if}
</span>
{#if risky}<span class="risk" title={file.risk}><TriangleAlert size={13} /></span>{/if}
{#if comments}<span class="tag warn">{comments}<span class="unseen">&nbsp;commented</span></span>{/if}

<style>
  .name {
    position: relative;
  }
  .gone {
    text-decoration: line-through;
  }
  .words {
    display: flex;
    flex: 1 1 0;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    min-width: 0;
    height: 20px;
    margin-left: -6px;
    overflow: hidden;
    font-weight: 400;
  }
  /* It holds the first line, so that even the first word can wrap out of view. */
  .words::before {
    height: 20px;
    content: '';
  }
  .words > * {
    flex: none;
    margin-left: 4px;
  }
  .words > .refs {
    flex: 1 1 40px;
    text-align: right;
  }
  .risk {
    display: flex;
    flex: none;
    color: var(--warn);
  }
</style>
