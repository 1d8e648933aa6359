/**
 * After one press a row may have gone, or a dialog opened, and another button lies in the same place. So the second
 * half of a double click, and a held key, press nothing, unless the button is marked `data-repeats`.
 */
export function ignoreSlips(): void {
  const ignore = (event: Event): void => {
    if (!(event.target instanceof Element && event.target.closest(':is(button, a):not([data-repeats])')))
      return
    event.preventDefault()
    event.stopPropagation()
  }
  const options = { capture: true }
  // The press itself would move the focus, which chooses a row.
  for (const type of ['mousedown', 'click'] as const)
    addEventListener(type, (event) => event.detail > 1 && ignore(event), options)
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && ignore(event), options)
}
