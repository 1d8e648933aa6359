import { toKnosError } from '../../src/errors'
import { h } from '../dom'
import { prose } from './states'

const SHOWN_MS = 7000
const MOST_SHOWN = 3

const region = document.body.appendChild(h('div', { class: 'toasts', role: 'status' }))

/** Says briefly what has happened, with a way to take it back if there is one. */
export function toast(text: string, undo?: () => Promise<unknown>): void {
  const onclick = (): void => {
    element.remove()
    undo?.().catch(toastFailure)
  }
  const element = h('div', {}, h('span', {}, prose(text)), undo && h('button', { onclick }, 'Undo'))
  region.append(element)
  if (region.childElementCount > MOST_SHOWN) region.firstElementChild?.remove()
  setTimeout(() => element.remove(), SHOWN_MS)
}

export function toastFailure(thrown: unknown): void {
  const { message, hint } = toKnosError(thrown)
  toast(`${message} ${hint}`)
}
