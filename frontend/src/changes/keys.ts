/** Keys, and what they do. */
export const shortcuts: [keys: string[], does: string][] = [
  [['j', 'k'], 'Go to the next or the previous file'],
  [['n', 'p'], 'Go to the next or the previous change in the file'],
  [['↓', '↑'], 'Move by one line in the diff; with Shift, select several'],
  [['c'], 'Comment on the selected lines'],
  [['Ctrl+Enter'], 'Save a comment; in the note, send them all'],
  [['s'], 'Mark a file of a task or a turn as seen, and go on'],
  [['v'], 'Switch between unified and side by side'],
  [['←', '→'], 'Close or open a folder in the tree'],
  [['?'], 'Show these keys'],
]

const typesOrAsks = 'textarea, select, dialog, [data-approval], input:not([type=radio], [type=checkbox])'

/** Makes a handler for the window that runs a key's action, unless the key is meant for something else. */
export const onKeys = (actions: Record<string, () => unknown>) => (event: KeyboardEvent) => {
  const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event
  if (!Object.hasOwn(actions, key) || ctrlKey || metaKey || altKey || defaultPrevented) return
  if ((target instanceof Element && target.closest(typesOrAsks)) || document.querySelector('dialog[open]'))
    return
  event.preventDefault()
  actions[key]?.()
}

export const submits = ({ key, ctrlKey, metaKey, isComposing }: KeyboardEvent) =>
  key === 'Enter' && (ctrlKey || metaKey) && !isComposing
