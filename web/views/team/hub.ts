import type { KnownTeam } from '../../../src/actions/teams/known-teams'
import type { TeamRosterResult } from '../../../src/actions/teams/team-roster'
import type { SliceView } from '../../../src/sharing/teams/slice-view'
import { counted, grouped } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button } from '../../parts/controls'
import { badge, rows, section, terms } from '../../parts/layout'
import { none, prose, warning } from '../../parts/states'
import { time } from '../../parts/time'
import { toast } from '../../parts/toast'
import { linkTo } from '../../route'
import { folderName, person } from '../sharing/standing'

/** Returns where a team's hub is, whether it answers, and whether this machine's questions go to it. */
export function hubSection(
  { address, hub, muted, role }: TeamRosterResult,
  onChange: () => void,
): HTMLElement {
  if (!hub)
    return section(
      'Hub',
      undefined,
      none('The team has no hub, so nothing is served. An admin can give a member that role.'),
    )
  const mute = (): Promise<void> => call('muteTeam', { team: address, muted: !muted }).then(onChange)
  return section(
    'Hub',
    [
      hub.answers ? badge('answers', 'good') : badge('no answer', 'danger'),
      role && button(muted ? 'Unmute' : 'Mute', mute, { class: 'quiet', 'data-key': 'mute' }),
    ],
    h(
      'div',
      { class: 'card padded' },
      hub.trouble &&
        warning(
          prose(hub.trouble),
          h('p', {}, prose(`It needs \`knos serve\` running on the machine of ${hub.name ?? hub.address}.`)),
        ),
      terms([
        ['Run by', person(hub.address, hub.name)],
        ['At', hub.url && h('span', { class: 'mono' }, hub.url)],
        [
          'Questions',
          role && (muted ? 'Sent only when they name the team' : "Yours and your agents' are sent to it"),
        ],
      ]),
    ),
  )
}

/** Returns who shares what. Without the hub's word, it is what the hub last said. */
export function sharesSection(
  { address, team, last }: KnownTeam,
  roster: TeamRosterResult | undefined,
  onChange: () => void,
): HTMLElement {
  const isFresh = roster?.hub?.answers === true
  const mayShare = roster?.role === 'writer' || roster?.role === 'admin'
  const troubles = h('div', { class: 'stack notes', role: 'status' })
  const sync = async (): Promise<void> => {
    const { sent, removed, failures } = await call('sync', { team: address })
    fill(
      troubles,
      failures.map(({ message, hint }) => warning(prose(message), h('p', {}, prose(hint)))),
    )
    if (failures.length > 0) return
    toast(
      sent + removed > 0
        ? `Sent ${counted(sent, 'item')}, and took back ${grouped(removed)}.`
        : 'The hub has all that you share.',
    )
    onChange()
  }
  return section(
    'Who shares what',
    mayShare && button('Sync now', sync, { class: 'quiet', 'data-key': 'sync' }),
    h(
      'div',
      { class: 'stack' },
      troubles,
      rows(
        isFresh ? roster.shares : (last?.shares ?? []),
        sliceRow,
        none(isFresh ? 'Nobody shares anything yet.' : 'Only the hub can say.'),
      ),
      !isFresh && last && lastHeard(last.checkedAt),
      mayShare &&
        h(
          'p',
          {},
          h(
            'a',
            { href: linkTo('sharing', { share: '.', with: team }) },
            `Share from this repo with ${team}`,
          ),
        ),
    ),
  )
}

export function lastHeard(checkedAt: string): HTMLElement {
  return h('small', {}, 'As the hub last said, ', time(checkedAt), '.')
}

function sliceRow({ name, owner, repo, folders, syncedAt }: SliceView): Child {
  return [
    h(
      'div',
      { class: 'grow' },
      h('div', {}, h('b', { title: owner }, name ?? owner), h('span', { class: 'soft' }, ` in ${repo}`)),
      h(
        'div',
        { class: 'chips' },
        folders.map((path) => h('span', { class: 'chip' }, folderName(path))),
      ),
    ),
    h('small', {}, 'synced ', time(syncedAt)),
  ]
}
