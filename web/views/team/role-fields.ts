import { canExpire, type Role } from '../../../src/chain/teams/roles'
import { type Child, fill, h } from '../../dom'
import { field, select } from '../../parts/controls'
import { DURATIONS } from '../sharing/share-form'

const NAMES: Record<Role, string> = { reader: 'Reader', writer: 'Writer', admin: 'Admin', hub: 'Hub' }
const MEANINGS: Record<Role, string> = {
  reader: 'A reader reads what is shared.',
  writer: 'A writer reads, shares and claims work.',
  admin: 'An admin can admit anyone to all that is shared, and remove you. They never expire.',
  hub: "The hub's machine holds all that is shared, and sees every question. It takes the place of the present hub.",
}

export type RoleFields = {
  fields: Child
  role: HTMLSelectElement
  /** Undefined unless the person chose a term. */
  duration: () => string | undefined
}

/** Returns the fields for a role and its term. `unchosen` says what holds if no term is chosen; without it, one must be. */
export function roleFields(
  first: Role,
  unchosen: string | undefined,
  more: Record<string, string> = {},
): RoleFields {
  const role = select(NAMES, first)
  const term = select({ '': unchosen ?? 'Choose a time', ...DURATIONS, ...more })
  const [meaning, termField] = [h('small'), h('div', {}, field('For', term))]
  const explain = (): void => {
    fill(meaning, MEANINGS[role.value as Role])
    termField.hidden = !canExpire(role.value as Role)
    term.required = !termField.hidden && unchosen === undefined
  }
  role.addEventListener('input', explain)
  explain()
  return {
    fields: h(
      'div',
      { class: 'grow' },
      h('div', { class: 'fields' }, field('Role', role), termField),
      meaning,
    ),
    role,
    duration: () => (!termField.hidden && term.value) || undefined,
  }
}
