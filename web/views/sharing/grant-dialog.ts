import { call } from '../../api'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { rows, section, terms } from '../../parts/layout'
import { load, prose, warning } from '../../parts/states'
import { changeRow } from './changes'
import { showSending } from './sending'
import { shareDialog } from './share-dialog'
import { COMMIT_CHOICES, FACT_CHOICES } from './share-form'
import { explorerLink, folderName, readerOf, type Standing, stateOf } from './standing'

const MOST_CHANGES = 10_000

/** Shows one share with all that is needed to check it on the chain, and lets the person change or end it. */
export function grantDialog(standing: Standing, onChange: () => void): void {
  const { path, reader, readerName } = standing
  openDialog(`The share of ${folderName(path)}`, (close) => {
    const unshare = (): Promise<void> =>
      showSending(body, {
        start: 'Stopping reads on this machine',
        send: (watcher) => call('unshare', { folders: [path], reader }, watcher).finally(onChange),
        describe: ({ stillCovered, leftOnChain }) => ({
          headline: `Unshared ${folderName(path)} from ${readerName ?? reader}.`,
          more: [
            stillCovered.map(({ by }) =>
              warning(`They can still read it, through ${folderName(by)}. Unshare that too.`),
            ),
            leftOnChain.map(({ network }) =>
              warning(`Reads have stopped here, but ${network} may still show the grant.`),
            ),
          ],
        }),
        close,
      })
    const change = (): void => {
      close()
      shareDialog({ path, reader, isChange: true }, onChange)
    }
    const body = h(
      'div',
      { class: 'stack' },
      standing.warning &&
        warning(prose(standing.warning.replace(/Share it again with --\w+/, 'Change its terms'))),
      details(standing),
      history(standing),
      h(
        'div',
        { class: 'actions' },
        button('Change terms…', change),
        button('Unshare', unshare, { class: 'primary' }),
      ),
    )
    return body
  })
}

function history({ path, reader, network }: Standing): HTMLElement {
  const element = h('div')
  load(element, call('audit', { changes: true, reader, limit: MOST_CHANGES }), ({ changes = [] }) => {
    const own = changes.filter((change) => change.path === path && change.network === network)
    return own.length > 0 && section('History', undefined, rows(own, changeRow, undefined))
  })
  return element
}

function details(standing: Standing): Child {
  const { isTeam, branch, commits, facts = 'approved', sessions, network, grant } = standing
  const mono = (text: string | undefined): Child => text && h('span', { class: 'mono' }, text)
  return terms([
    [isTeam ? 'Team' : 'Teammate', readerOf(standing)],
    ['State', stateOf(standing)],
    ['Branch', branch],
    ['Commits', COMMIT_CHOICES[commits]],
    ['Facts', FACT_CHOICES[sessions ? 'all' : facts]],
    ['Sessions', sessions ? 'Shared' : 'Not shared'],
    ['Network', network],
    ['Contract', mono(grant?.contract)],
    ['Role', mono(grant?.role)],
    ['Check it', grant && explorerLink(grant.contractUrl, 'Call hasRole with this role and their address')],
  ])
}
