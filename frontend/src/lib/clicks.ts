function controlOf({ target }: Event): Element | undefined {
  const found = target instanceof Element ? target.closest('button, a, input, label, summary') : null
  return (found instanceof HTMLLabelElement ? found.control : found) ?? undefined
}

/** Whether using a control again at once does no harm. A button says so with data-repeats. */
const repeats = (control: Element) => control.matches(':not(button), [aria-expanded], [data-repeats]')

function refuse(event: Event) {
  event.preventDefault()
  event.stopImmediatePropagation()
}

/**
 * Lets a double click, or a held Enter, act once on every screen. The second click would meet the row
 * that has moved up, the dialog that has opened, or a button that now does the opposite.
 */
export function refuseRepeatedClicks() {
  let first: Element | undefined

  function onclick(event: MouseEvent) {
    const control = controlOf(event)
    if (event.detail === 1) first = control
    else if (event.detail > 1 && control && !(control === first && repeats(control))) refuse(event)
  }

  function onkeydown(event: KeyboardEvent) {
    const control = event.repeat && event.key === 'Enter' ? controlOf(event) : undefined
    if (control && !repeats(control)) refuse(event)
  }

  window.addEventListener('click', onclick, { capture: true })
  window.addEventListener('keydown', onkeydown, { capture: true })
}
