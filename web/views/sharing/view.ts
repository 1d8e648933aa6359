import type { GrantsResult } from '../../../src/actions/sharing/grants'
import type { Status } from '../../../src/actions/status'
import type { GrantView } from '../../../src/sharing/grant-view'
import { counted } from '../../../src/text/phrases'
import { call } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { badge, page, rows, section } from '../../parts/layout'
import { load, none, problem, prose, warning } from '../../parts/states'
import { toast } from '../../parts/toast'
import { keepParams, type View } from '../../route'
import { auditTrail } from './audit-trail'
import { matrix } from './matrix'
import { privateRules } from './private-rules'
import { shareDialog } from './share-dialog'
import { explorerLink, folderName, liveUntil, person } from './standing'

export const sharingView: View = (params) => {
  const grants = h('div', { class: 'sections' })
  fill(grants, section('Grants', undefined, none('Asking the chain…')))

  const news = h('div', { class: 'stack notes' })
  const audit = auditTrail()

  function refresh(): void {
    audit.refresh()
    // The chain is asked first, as that settles what a killed command left pending. If it cannot be
    // asked, the shares recorded here are still shown, so that they can be ended.
    const asked = call('grants', {}).catch(problem)
    const both = asked.then(async (chain) => {
      const status = await call('status', { teamNews: true })
      // Each is told only once, so it stays when the grants are shown afresh.
      news.append(...status.teams.flatMap(newcomers))
      return { chain, status }
    })
    load(grants, both, ({ chain, status }) =>
      chain instanceof HTMLElement
        ? [chain, grantSections(status, undefined, refresh)]
        : grantSections(status, chain, refresh),
    )
  }

  refresh()
  if (params.share) {
    keepParams({ share: undefined, with: undefined })
    setTimeout(() => shareDialog({ path: params.share, reader: params.with }, refresh))
  }
  return page(
    'Sharing',
    'Who can read what, as the chain has it now.',
    button([icon('plus'), 'Share a folder'], () => shareDialog({}, refresh), {
      class: 'primary',
      'aria-keyshortcuts': 'n',
    }),
    news,
    grants,
    h('div', { class: 'pair' }, audit.element, privateRules()),
  )
}

function grantSections(
  { shares, sales }: Status,
  chain: GrantsResult | undefined,
  refresh: () => void,
): Child {
  const standings = shares.map((share) => {
    const isIt = ({ folderId, reader }: GrantView): boolean =>
      folderId === share.folderId && reader === share.reader
    return {
      ...share,
      grant: chain?.network === share.network ? (chain.grants.find(isIt) ?? null) : undefined,
    }
  })
  const others =
    chain?.grants.filter((grant) => !standings.some((standing) => standing.grant === grant)) ?? []
  const aside = [
    chain && [badge(chain.network), explorerLink(chain.contractUrl, 'Contract')],
    button('Refresh', refresh, { class: 'quiet', 'data-key': 'refresh' }),
  ]
  return [
    chain?.pending[0] && warning(`Waiting for ${counted(chain.pending.length, 'transaction')} to be mined.`),
    shares.some(({ paused }) => paused) && pausedNote(refresh),
    section(
      'Grants',
      aside,
      standings.length > 0
        ? matrix(standings, refresh)
        : none(
            'Nothing in this repo is shared. Press “Share a folder” to see what a teammate would get, before anything is sent.',
          ),
      chain?.address &&
        h(
          'p',
          { class: 'wallet' },
          h('small', {}, 'Your wallet is ', h('span', { class: 'mono' }, chain.address)),
        ),
    ),
    sales.length > 0 && section('On sale', undefined, rows(sales, saleRow, undefined)),
    others.length > 0 &&
      section(
        'In other repos, and shared with you',
        undefined,
        rows(others, (grant) => otherRow(grant, chain?.address), undefined),
      ),
  ]
}

function newcomers({ name: team, newMembers }: Status['teams'][number]): HTMLElement[] {
  const names = newMembers?.map(({ name, address }) => name ?? address).join(', ')
  return names
    ? [warning(`New in ${team} since you last looked, and so reading what you share: ${names}.`)]
    : []
}

function pausedNote(refresh: () => void): HTMLElement {
  const resume = async (): Promise<void> => {
    const { shares } = await call('resumeShares', {})
    toast(`Resumed ${counted(shares.filter(({ status }) => status === 'resumed').length, 'share')}.`)
    for (const note of new Set(shares.map(({ note }) => note))) if (note) toast(note)
    refresh()
  }
  const text =
    'Shares that came from a backup are paused. Resuming serves, in every repo, those that the chain still has.'
  return warning(h('div', { class: 'actions' }, h('span', { class: 'grow' }, text), button('Resume', resume)))
}

function saleRow({ path, price, network, state, warning: trouble }: Status['sales'][number]): Child {
  return [
    h('div', { class: 'grow' }, folderName(path), trouble && h('small', {}, prose(trouble))),
    h('small', {}, `${price} USDC a question, on ${network}`),
    badge(state, state === 'selling' ? 'good' : 'warn'),
  ]
}

function otherRow(grant: GrantView, address: string | null | undefined): Child {
  const { repo, path, live, here, expiresAt, reader, readerName, owner, ownerName, contractUrl } = grant
  const isReceived = reader === address
  return [
    h(
      'div',
      { class: 'grow' },
      path === null
        ? 'A folder with no name on this machine'
        : `${folderName(path)}${repo ? ` in ${repo}` : ''}`,
    ),
    h('small', {}, isReceived ? 'from' : 'to'),
    isReceived ? person(owner, ownerName) : person(reader, readerName),
    live && here && here !== 'active' ? badge(here, 'warn') : live ? liveUntil(expiresAt) : badge('expired'),
    explorerLink(contractUrl, 'Check'),
  ]
}
