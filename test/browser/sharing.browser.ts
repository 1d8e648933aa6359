import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { grants } from '../../src/actions/sharing/grants'
import { share } from '../../src/actions/sharing/share'
import { on, refusal, startFaultProxy } from '../support/fault-proxy'
import { startHardhatNode } from '../support/hardhat-node'
import { scratchProject, textsOf } from '../support/project'
import { scratchMachine } from '../support/scratch'
import { MARKUP, openView, press, region, sees } from './browser'

const READER = '0x70997970C51812dc3A010C7d01b50e0d17dc79C8'
const FILES = {
  'src/queue/jobs.txt': 'Jobs live in Postgres.\n',
  [`src/${MARKUP}.txt`]: 'Odd.\n',
  'src/.env': 'MODE=test\n',
  'docs/salaries.txt': 'Salaries are reviewed in March.\n',
}

describe('Sharing', () => {
  it('previews a share, sends it on the embedded chain, shows the read in the audit trail, and unshares', async () => {
    const { place, owner, agent } = scratchProject(FILES)
    const read = async () => (await ask(agent, { question: 'jobs Postgres', onBehalfOf: READER })).status
    const { page } = await openView(place, 'sharing')
    const dialog = page.getByRole('dialog')
    await sees(page, 'Nothing in this repo is shared')

    await press(page, 'Share a folder')
    await dialog.getByLabel('Folder', { exact: true }).fill('absent')
    await sees(dialog.getByRole('alert'), 'absent is not a folder of shop.')
    expect(await dialog.getByRole('button', { name: 'Share on local' }).isDisabled()).to.equal(true)
    await dialog.getByLabel('Folder', { exact: true }).fill('src')
    await dialog.getByText('All 2 files').click()
    await sees(dialog, `src/${MARKUP}.txt`, '1 file kept back: private')
    expect((await grants(owner)).grants).to.eql([])

    await dialog.getByLabel('Teammate').fill('0x123')
    await dialog.getByLabel('Nickname').fill('platform')
    await dialog.getByLabel('For', { exact: true }).selectOption('A week')
    await press(dialog, 'Share on local')
    await press(dialog, 'Back')
    await dialog.getByLabel('Teammate').fill(READER)
    await press(dialog, 'Share on local')
    await sees(
      dialog,
      'Sending to local',
      'Confirmed in block',
      /^0x[\da-f]{64}$/,
      'knos join',
      'Made wallet',
    )
    await press(dialog, 'Done')
    await sees(page.getByRole('table'), 'platform', READER, 'src/', 'live', '7 days left')
    expect(await read()).to.equal('answered')

    await press(page, 'Refresh')
    await sees(region(page, 'Audit trail'), 'platform', 'jobs Postgres', 'allowed')
    await press(page, 'Verify')
    await sees(page, '1 entry intact')

    await press(page, /^live/)
    await sees(dialog, (await grants(owner)).grants[0]?.role ?? 'no role')
    await press(dialog, 'Unshare')
    await sees(dialog, 'Unshared src/ from platform.', 'Confirmed in block')
    await press(dialog, 'Done')
    await sees(page, 'Nothing in this repo is shared')
    expect((await grants(owner)).grants).to.eql([])
    expect(await read()).to.equal('not_shared')
  })

  it("warns when a parent folder's grant still covers what was unshared", async () => {
    const { place, owner } = scratchProject(FILES)
    await share(owner, { folders: ['src', 'src/queue'], reader: READER })
    const { page } = await openView(place, 'sharing')
    await press(page.getByRole('row', { name: 'src/queue/' }), /^live/)
    await press(page, 'Unshare')
    await sees(page.getByRole('dialog'), 'They can still read it, through src/.')
  })

  it('links to the explorer, and calls nothing live that the chain did not confirm', async () => {
    const node = await startHardhatNode()
    const proxy = await startFaultProxy(node.url)
    try {
      const machine = scratchMachine({
        KNOS_NETWORK: 'base-sepolia',
        KNOS_RPC_URL: proxy.url,
        KNOS_PRIVATE_KEY: (await node.fundedWallet()).key,
      })
      const { place, owner } = scratchProject(FILES, machine)
      const { contract } = await share(owner, { folders: ['src'], reader: READER })
      const { page } = await openView(place, 'sharing')
      await press(page, /^live/)
      expect(await page.getByRole('link', { name: 'hasRole' }).getAttribute('href')).to.equal(
        `https://sepolia.basescan.org/address/${contract}#readContract`,
      )
      await page.keyboard.press('Escape')

      proxy.fault = on('eth_call', () => refusal(-32601, 'method not found'))
      await press(page, 'Refresh')
      await sees(page.getByRole('table'), 'unchecked')
      await page.getByRole('alert').waitFor()
    } finally {
      proxy.stop()
      node.stop()
    }
  })

  it('adds and removes a private rule, which acts on agents at once', async () => {
    const { place, agent } = scratchProject(FILES)
    const { page } = await openView(place, 'sharing')
    await page.getByLabel('Path or pattern').fill('docs')
    await press(page, 'Make private')
    await sees(page, /docs\/ hides .*1 file/)
    expect(await textsOf(agent, 'salaries')).to.eql([])

    await press(page, 'What is hidden…')
    await sees(page.getByRole('dialog'), 'docs/salaries.txt matches the rule docs/')
    await page.keyboard.press('Escape')
    await press(page, 'Remove docs/')
    await sees(page, 'You have no rules of your own')
    expect(await textsOf(agent, 'salaries')).to.have.length(1)
  })
})
