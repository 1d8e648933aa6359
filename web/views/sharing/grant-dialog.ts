import { call } from '../../api'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { terms } from '../../parts/layout'
import { prose, warning } from '../../parts/states'
import { showSending } from './sending'
import { COMMIT_CHOICES, shareDialog } from './share-dialog'
import { expiry, explorerLink, folderName, person, type Standing, stateBadge } from './standing'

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
      shareDialog(standing, onChange)
    }
    const body = h(
      'div',
      { class: 'stack' },
      standing.warning && warning(prose(standing.warning)),
      details(standing),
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

function details(standing: Standing): Child {
  const { reader, readerName, branch, commits, sessions, network, grant } = standing
  const mono = (text: string | undefined): Child => text && h('span', { class: 'mono' }, text)
  return terms([
    ['Teammate', person(reader, readerName)],
    ['State', [stateBadge(standing), ' ', expiry(grant ?? standing)]],
    ['Branch', branch],
    ['Commits', COMMIT_CHOICES[commits]],
    ['Sessions', sessions ? 'Shared, with facts that you have not approved' : 'Not shared'],
    ['Network', network],
    ['Contract', mono(grant?.contract)],
    ['Role', mono(grant?.role)],
    ['Check it', grant && explorerLink(grant.contractUrl, 'Call hasRole with this role and their address')],
  ])
}
