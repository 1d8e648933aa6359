import { addPrivate } from '../../actions/privacy/add-private'
import { allowPrivate } from '../../actions/privacy/allow-private'
import { disallowPrivate } from '../../actions/privacy/disallow-private'
import type { Allowed } from '../../actions/privacy/list-allowed'
import { listAllowed } from '../../actions/privacy/list-allowed'
import { type Hidden, listHidden } from '../../actions/privacy/list-hidden'
import { listPrivate, type PrivateRules } from '../../actions/privacy/list-private'
import { removePrivate } from '../../actions/privacy/remove-private'
import { resetPrivate } from '../../actions/privacy/reset-private'
import { renderCounts } from '../../text/kind-counts'
import { type Body, outcome } from '../command'
import { blocks, lines, section, table } from '../render/layout'
import { renderVanished } from '../render/vanished'
import type { Style } from '../terminal'

type Options = { remove?: boolean; hidden?: boolean; allow?: string | true; reset?: boolean }

export const body: Body<Options> = async ({ context, args: [path], options }) => {
  if (options.reset)
    return outcome(
      await resetPrivate(context),
      () => 'Only the default rules apply now. Add yours again before any agent asks, and share again.',
    )
  if (options.hidden) return outcome(await listHidden(context), renderHidden)
  if (options.allow !== undefined) {
    // In `--allow --remove <id>`, the id arrives as the argument.
    const id = options.allow === true ? path : options.allow
    if (options.remove)
      return outcome(await disallowPrivate(context, { id: id ?? '' }), ({ id }) => `${id} is private again.`)
    if (id === undefined) return outcome(await listAllowed(context), renderAllowed)
    return outcome(
      await allowPrivate(context, { id }),
      ({ id }) => `Agents can now see ${id}. To undo: knos private --allow ${id} --remove`,
    )
  }
  if (options.remove)
    return outcome(
      await removePrivate(context, { path: path ?? '' }),
      ({ rule }) => `Removed the private rule ${rule}`,
    )
  if (path === undefined) return outcome(await listPrivate(context), renderRules)
  return outcome(await addPrivate(context, { path }), ({ rule, added, hidden, formerPaths }) => {
    const effect = renderCounts(hidden)
      ? `It ${rule.startsWith('!') ? 'shows' : 'hides'} ${renderCounts(hidden)}.`
      : 'It changes nothing that is stored so far.'
    const former = formerPaths.slice(0, 5).join(', ') + (formerPaths.length > 5 ? ', …' : '')
    return lines(
      added ? `Added the private rule ${rule}\n${effect}` : `${rule} is already a private rule.`,
      former &&
        `Its other names are private with it: ${former}\nIf another file has one of them now, exempt it: knos private '!/<path>'`,
    )
  })
}

function renderRules(
  { rules, moved, vanished, inherited, defaults, allowed }: PrivateRules,
  style: Style,
): string {
  return blocks(
    section('Your rules', rules.join('\n') || 'None. Add one with `knos private <path>`.', style),
    renderVanished(vanished, style),
    section(
      'From the repos that hold this one',
      table(inherited.map(({ rule, from }) => [rule, style.dim(from)])),
      style,
    ),
    section(
      'Other names and copies',
      table(moved.map(({ path, from }) => [path, style.dim(`of ${from}`)])),
      style,
    ),
    section('Defaults', defaults.join(' ').replace(/(.{60,}?) /g, '$1\n'), style),
    section(
      'Cleared as false alarms',
      allowed.length > 0 ? lines(...allowed, style.dim('`knos private --allow` says what each is.')) : '',
      style,
    ),
  )
}

function renderHidden({ hidden }: { hidden: Hidden[] }, { dim }: Style): string {
  if (hidden.length === 0) return 'Nothing is hidden from agents.'
  // One private file may bring hundreds of commits with it.
  const filesFirst = hidden.toSorted((a, b) => Number(b.kind === 'file') - Number(a.kind === 'file'))
  return blocks(
    table(filesFirst.map((passage) => [dim(passage.id), where(passage), passage.reason])),
    dim('`knos show <id>` shows one; `knos private --allow <id>` clears a false alarm.'),
  )
}

function renderAllowed({ allowed }: { allowed: Allowed[] }, { dim }: Style): string {
  if (allowed.length === 0) return 'Nothing was cleared as a false alarm.'
  return blocks(
    table(allowed.map((passage) => [dim(passage.id), where(passage), passage.reason ?? ''])),
    dim('`knos private --allow <id> --remove` hides one again.'),
  )
}

function where({ kind, ref }: Allowed): string {
  if (ref === undefined) return 'changed or gone'
  return kind === 'file' ? ref : `${kind} ${ref.slice(0, 8)}`
}
