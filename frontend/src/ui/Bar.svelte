<script lang="ts">
  interface Props {
    label: string
    value: number
    max: number
    text: string
    role?: 'progressbar' | 'meter'
  }
  let { label, value, max, text, role = 'progressbar' }: Props = $props()
  const percent = $derived(max > 0 ? Math.min(100, Math.round((value / max) * 100)) : undefined)
</script>

<div
  {role}
  aria-label={label}
  aria-valuemin={0}
  aria-valuemax={100}
  aria-valuenow={percent}
  aria-valuetext={text}
>
  <i style:width="{percent ?? 0}%"></i>
</div>

<style>
  div {
    width: 100%;
    height: 5px;
    border-radius: 5px;
    background: var(--line);
  }
  i {
    display: block;
    height: 100%;
    border-radius: inherit;
    background: var(--accent);
  }
  @media (prefers-reduced-motion: no-preference) {
    i {
      transition: width 0.25s linear;
    }
  }
</style>
