import { expect } from 'chai'
import { checkoutOf, type LocalContext } from '../../src/access/admit'
import { ask } from '../../src/actions/ask'
import { deliver } from '../../src/actions/selling/deliver'
import { makeOffer } from '../../src/actions/selling/make-offer'
import { share } from '../../src/actions/sharing/share'
import { unshare } from '../../src/actions/sharing/unshare'
import { status } from '../../src/actions/status'
import { appendAudit } from '../../src/store/access/audit'
import { HOUR } from '../../src/text/time'
import { backUp, lose, origin, restoreOn, useLaptops } from '../backup/world'
import { randomAddress } from '../support/chain'
import { ledgerProject } from '../support/sharing'
import { MARKUP, openView, press, region, sees, sharedView } from './browser'

describe('the terms and records of a share', () => {
  let project: ReturnType<typeof ledgerProject>
  const reader = randomAddress()
  const give = (terms: object = {}) =>
    share(project.owner, { folders: ['src'], reader, name: 'bob', ...terms })
  const recorded = async () => (await status(project.owner)).shares[0]

  const open = sharedView(() => {
    project = ledgerProject()
    return project
  })
  afterEach(() => unshare(project.owner, { all: true }))

  it('changes no term but the one that the person changed', async () => {
    await give({ duration: '1h', commits: 'strict', facts: 'all' })
    const first = await recorded()
    const { page } = await open('sharing')
    const dialog = page.getByRole('dialog')
    await press(page, /^live/)
    await press(dialog, 'Change terms…')
    await press(dialog, 'Share on local')
    await press(dialog, 'Done')
    expect(await recorded()).to.eql(first)

    // The same holds for one who types the share again, and does not come from it.
    await press(page, 'Share a folder')
    await dialog.getByLabel('Folder', { exact: true }).fill('src')
    await dialog.getByLabel('Teammate').fill('bob')
    await dialog.getByLabel('Commits').selectOption('touching')
    await sees(region(page, 'What would change'), 'Folder alone → Any that touch it')
    expect(await dialog.getByLabel('Facts', { exact: true }).inputValue()).to.equal('all')
    await press(dialog, 'Share on local')
    await sees(region(page, 'What changed'), 'Folder alone → Any that touch it')
    expect(await recorded()).to.eql({ ...first, commits: 'touching' })
  })

  it("shows a grant's transaction later, and after a change that sent none", async () => {
    const { transaction } = await give({ duration: '1d' })
    expect((await give({ commits: 'strict' })).transaction).to.equal(null)
    const { page } = await open('sharing')
    await press(page, /^live/)
    await sees(region(page, 'History'), String(transaction), 'strict commits')
    await press(page, 'Unshare')
    await press(page, 'Done')
    await page.getByRole('radio', { name: 'Changes' }).check()
    await sees(region(page, 'Audit trail'), 'unshared', String(transaction))
  })

  it('stops calling a grant live when it expires on an open page', async () => {
    await give({ duration: '1h' })
    const { page } = await open('sharing')
    await page.clock.install()
    await page.reload()
    await sees(page.getByRole('table'), 'live')
    await page.clock.fastForward(2 * HOUR)
    expect(await page.locator('.cell').innerText()).to.equal('expired')
  })

  it('warns of a share with oneself, before and after it is sent', async () => {
    const { owner } = await give()
    const { page } = await open('sharing?share=docs')
    const dialog = page.getByRole('dialog')
    for (const typed of ['Myself', owner.toLowerCase()]) {
      await dialog.getByLabel('Teammate').fill('bob')
      await dialog.getByText('your own wallet').waitFor({ state: 'detached' })
      await dialog.getByLabel('Teammate').fill(typed)
      await sees(dialog, 'That is your own wallet')
    }
    await press(dialog, 'Share on local')
    await sees(dialog, 'Shared docs/', 'That is your own wallet')
  })

  it('shows a long question whole, a sale, and the OAuth client that read', async () => {
    const { owner, agent, machine } = project
    await give()
    const question = `${'How does the ledger round? '.repeat(30)}${MARKUP}`
    await ask(agent, { question, onBehalfOf: reader })
    const { offer, announce } = await makeOffer(owner, { folders: ['docs'], price: '0.02' })
    const withdraw = announce()
    await deliver(owner, {
      folders: ['docs'],
      offer,
      buyer: randomAddress(),
      question: 'ledger',
      payment: '0.02 USDC in 0xfeed',
    })
    const read = {
      at: machine.now(),
      reader,
      tool: 'search',
      question: 'ledger',
      answers: [],
      blockNumber: 1,
    }
    appendAudit(checkoutOf(owner as LocalContext).access, {
      ...read,
      via: 'serve',
      outcome: 'allowed',
      client: MARKUP,
    })

    const { page } = await open('sharing')
    await sees(region(page, 'Audit trail'), 'sale', 'Paid 0.02 USDC in 0xfeed', `Through ${MARKUP}`)
    await sees(region(page, 'On sale'), 'docs/', '0.02 USDC a question', 'selling')
    withdraw()
    const cut = await page.getByText(question).evaluate((quote) => quote.scrollHeight - quote.clientHeight)
    expect(cut).to.equal(0)
  })
})

describe('a share that came from a backup', () => {
  const laptop = useLaptops()

  it('is shown as paused, until the person resumes it', async () => {
    const [url, old, fresh] = [origin(), laptop(), laptop()]
    const shop = old.clone(url)
    await share(shop.owner, { folders: ['src'], reader: randomAddress() })
    const { file } = await backUp(old.context)
    lose(shop)
    await restoreOn(fresh.context, file)
    const { page } = await openView({ cwd: fresh.clone(url).owner.cwd, env: fresh.machine.env }, 'sharing')
    await sees(page.getByRole('table'), 'paused')
    await press(page, 'Resume')
    await sees(page.getByRole('table'), 'live')
  })
})
