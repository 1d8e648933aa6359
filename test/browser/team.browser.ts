import { expect } from 'chai'
import type { Page } from 'playwright-core'
import { instructions } from '../../src/actions/agents/instructions'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { share } from '../../src/actions/sharing/share'
import { unshare } from '../../src/actions/sharing/unshare'
import { createTeam } from '../../src/actions/teams/create-team'
import { joinTeam } from '../../src/actions/teams/join-team'
import { teamRoster } from '../../src/actions/teams/team-roster'
import { cachedClaims } from '../../src/sharing/teams/team-cache'
import { listTeams } from '../../src/sharing/teams/team-records'
import { eventually, hubFilesHolding, SHOP, textsOn } from '../hub/world'
import { on, refusal } from '../support/fault-proxy'
import { scratchProject } from '../support/project'
import { rosterOf, useNode } from '../teams/people'
import { MARKUP, openView, press, region, sees, sharedView } from './browser'
import { type BrowserTeam, startTeam } from './team'

const ODD = `${MARKUP}/notes.md`

describe('Team, on a Hardhat node', () => {
  const world = useNode()
  let team: BrowserTeam
  const members = (page: Page) => region(page, 'Members of acme')
  const onHub = (text: string) => hubFilesHolding(team.lead.machine, text).length > 0

  const open = sharedView(async () => {
    const files = { ...SHOP, [ODD]: 'Odd.\n' }
    team = await startTeam(files, world.env(), { KNOS_PRIVATE_KEY: (await world.node.fundedWallet()).key })
    return team.lead
  })
  after(() => team.stop())

  it('shows the members, the hub, who shares what and who had access, all as text', async () => {
    const { ann, lead } = team
    await share(ann.owner, { folders: [MARKUP], reader: 'acme' })
    await lead.remember('Hazelnuts are roasted on Mondays')
    for (const question of [MARKUP, 'hazelnuts roasted'])
      await ask(ann.agent, { question, limit: 1, from: 'acme' })
    const { page } = await open('team')
    await sees(members(page), 'lead', 'you', 'admin', 'ann', ann.address, 'writer', 'no expiry')
    await sees(region(page, 'Hub'), 'answers', 'http://127.0.0.1:')
    await sees(region(page, 'Who shares what'), 'ann in shop', `${MARKUP}/`, 'synced')
    const spell = region(page, 'Who had access').getByRole('listitem').filter({ hasText: ann.address })
    expect(await spell.getByRole('link').getAttribute('href')).to.equal(
      `https://sepolia.basescan.org/address/${ann.address}`,
    )

    await press(page, 'Edit the instructions')
    await page.getByRole('textbox', { name: 'Instructions' }).fill(`Use pnpm. ${MARKUP}`)
    await press(page, 'Save on base-sepolia')
    await press(page, 'Done')
    await sees(region(page, 'Instructions'), `Use pnpm. ${MARKUP}`)
    expect((await instructions(ann.owner, { scope: 'acme' })).text).to.equal(`Use pnpm. ${MARKUP}`)

    await page.getByRole('link', { name: 'Sharing' }).click()
    await page.getByRole('radio', { name: "At acme's hub" }).check()
    await sees(region(page, 'Audit trail'), 'ann', MARKUP)
    await region(page, 'Audit trail').getByRole('link').first().click()
    await sees(region(page, 'Detail'), 'Hazelnuts are roasted on Mondays')
  })

  it('no longer lists a share that its owner has ended', async () => {
    await unshare(team.ann.owner, { reader: 'acme' })
    const shares = region((await open('team')).page, 'Who shares what')
    await sees(shares, 'lead in shop')
    expect(await shares.getByRole('listitem').count()).to.equal(1)
  })

  it('invites through a slow transaction, and keeps the code nowhere but in the dialog', async () => {
    const { page, requests } = await open('team')
    const dialog = page.getByRole('dialog')
    await press(page, 'Invite')
    await dialog.getByLabel('Names').fill('bob')
    await dialog.getByLabel('Role').selectOption('reader')
    await dialog.getByLabel('For', { exact: true }).selectOption('A week')
    await world.node.rpc('evm_setAutomine', false)
    const sent = world.sends().length
    await press(dialog, 'Invite on base-sepolia')
    await eventually(() => world.sends().length > sent)
    await sees(dialog, 'Sending to base-sepolia')
    expect(await dialog.innerText()).to.not.match(/knos join|Confirmed/)
    await world.node.rpc('evm_setAutomine', true)
    await eventually(() =>
      world.node.rpc('evm_mine').then(() => dialog.getByText('Confirmed in block').count()),
    )
    const code = (await dialog.getByText('knos join').innerText()).replace('knos join ', '')

    const kept = () =>
      page.evaluate(
        'document.body.innerHTML + JSON.stringify([localStorage, sessionStorage, document.cookie, location.href])',
      )
    expect(await kept()).to.include(code)
    await press(dialog, 'Done')
    await sees(members(page), 'invited as reader')
    expect([await kept(), ...requests].join()).to.not.include(code)
    expect(textsOn(team.lead.machine, [code, 'acme'])).to.eql(['acme'])

    await joinTeam(world.person().context, { code })
    await press(page, 'Refresh')
    await sees(members(page).getByRole('listitem').filter({ hasText: 'no expiry' }), 'ann')
    await sees(members(page), '7 days left')
  })

  it('names a newcomer on Sharing, and lets no other view use up that news', async () => {
    const { page } = await open('now')
    await region(page, 'Claims').waitFor()
    await page.getByRole('link', { name: 'Sharing' }).click()
    await sees(page, /New in acme since you last looked.*: bob/)
  })

  it("changes a member's role, and not their expiry", async () => {
    const bob = async () => (await teamRoster(team.lead.owner)).members.find(({ name }) => name === 'bob')
    const first = await bob()
    const { page } = await open('team')
    await press(page, 'Change bob')
    await page.getByRole('dialog').getByLabel('Role').selectOption('writer')
    await press(page, 'Save on base-sepolia')
    await sees(page, 'bob has the role writer until')
    expect(await bob()).to.eql({ ...first, role: 'writer' })
  })

  it('calls nobody removed while the transaction has failed or is pending, and settles it later', async () => {
    const { place } = team.lead
    const { page } = await openView({ ...place, env: { ...place.env, KNOS_CHAIN_TIMEOUT: '2' } }, 'team')
    const dialog = page.getByRole('dialog')
    const removeWith = async (...texts: string[]) => {
      await press(dialog, 'Remove on base-sepolia')
      await sees(dialog.getByRole('alert'), ...texts)
      expect(await rosterOf(team.lead)).to.include('bob writer')
      await press(dialog, 'Back')
    }
    await press(page, 'Remove bob')
    world.proxy.fault = on('eth_sendRawTransaction', () => refusal(-32000, `No ${MARKUP}`))
    await removeWith('The node refused the transaction')
    // The node says that it has the transaction, and never passes it on.
    world.proxy.fault = on('eth_sendRawTransaction', () => refusal(-32000, 'already known'))
    await removeWith('is not mined yet')

    world.proxy.fault = undefined
    await press(dialog, 'Remove on base-sepolia')
    await sees(dialog, 'bob is no longer in acme.')
    await press(dialog, 'Done')
    await sees(region(page, 'Who had access').getByRole('listitem').first(), 'bob', 'ended')
    expect(await members(page).innerText()).to.not.include('bob')
  })

  it('takes a path off the hub when it is made private, and sends it again when it is not', async () => {
    const { page } = await open('sharing')
    expect(onHub('closed monthly')).to.equal(true)
    await page.getByLabel('Path or pattern').fill('docs')
    await press(page, 'Make private')
    await sees(page, 'docs/ hides')
    expect(onHub('closed monthly')).to.equal(false)
    await press(page, 'Remove docs/')
    await sees(page, 'Removed the rule')
    expect(onHub('closed monthly')).to.equal(true)
  })

  it('has sent a fact, its correction and its withdrawal by the time each is acknowledged', async () => {
    const { page } = await open('team')
    const call = async (name: string, input: object) => {
      const sent = { name, body: JSON.stringify(input) }
      const lines = await page.evaluate(
        async ({ name, body }) => (await fetch(`api/${name}`, { method: 'POST', body })).text(),
        sent,
      )
      return JSON.parse(lines.trim().split('\n').at(-1) ?? '').result
    }
    const held = () => ['Medlars are picked', 'Medlars are bletted'].map(onHub)
    const written = await call('remember', { fact: 'Medlars are picked in November' })
    expect(held()).to.eql([true, false])
    const { id } = await call('correctFact', { id: written.id, fact: 'Medlars are bletted in November' })
    expect(held()).to.eql([false, true])
    await call('forget', { id })
    expect(held()).to.eql([false, false])
  })

  it("keeps teammates' claims current while it runs", async () => {
    const { machine } = team.lead
    await claim(team.ann.agent, { topic: 'stream bodies', paths: ['lib/response.js'] })
    await eventually(() =>
      cachedClaims(machine, listTeams(machine)[0]).some(({ topic }) => topic === 'stream bodies'),
    )
  })

  it('changes the terms of a share with the team, ends it, and makes another', async () => {
    await team.lead.remember('Quinces keep until March', { paths: ['lib/request.js'] })
    const { page } = await open('sharing')
    const dialog = page.getByRole('dialog')
    await sees(page.getByRole('table'), 'acme', 'team')
    expect(onHub('Quinces')).to.equal(true)
    await press(page, /^live/)
    await press(dialog, 'Change terms…')
    await dialog.getByLabel('Facts', { exact: true }).selectOption('approved')
    await sees(dialog, "Agents' too → Approved only", 'can admit anyone')
    await press(dialog, 'Share on base-sepolia')
    await press(dialog, 'Done')
    expect([onHub('Quinces'), onHub('closed monthly')]).to.eql([false, true])

    await press(page, /^live/)
    await press(dialog, 'Unshare')
    await press(dialog, 'Done')
    expect(onHub('closed monthly')).to.equal(false)

    await page.getByRole('link', { name: 'Team' }).click()
    await page.getByRole('link', { name: 'Share from this repo with acme' }).click()
    await press(dialog, 'Share on base-sepolia')
    await sees(dialog, 'In acme now: lead, ann.')
    expect([onHub('Quinces'), onHub('closed monthly')]).to.eql([true, true])
  })

  it('says what is down, and that a removal has not reached the hub', async () => {
    await team.stop()
    const { page } = await open('sharing')
    await page.getByLabel('Path or pattern').fill('docs')
    await press(page, 'Make private')
    await sees(region(page, 'Private rules'), "acme's hub may still serve", 'docs/ hides')

    await page.getByRole('link', { name: 'Team' }).click()
    await sees(region(page, 'Hub'), 'no answer', 'running on the machine of lead')
    await sees(region(page, 'Who shares what'), 'lead in shop', 'As the hub last said')
    await sees(members(page), 'ann')

    world.proxy.fault = on('eth_call', () => refusal(-32601, 'method not found'))
    await press(page, 'Refresh')
    await members(page).waitFor({ state: 'detached' })
    await page.getByRole('alert').waitFor()
    await sees(region(page, 'Instructions'), 'Use pnpm.')
  })
})

describe('Team, for somebody in none', () => {
  it('says how to join one, starts one, and then switches between two', async () => {
    const { place, owner } = scratchProject()
    const { page } = await openView(place, 'team')
    await sees(page, 'You are in no team', 'knos join <code>')
    await press(page, 'Start a team…')
    await page.getByLabel("The team's name").fill('acme')
    await press(page, 'Start it on local')
    await press(page, 'Done')
    await sees(region(page, 'Members of acme'), 'admin')

    await createTeam(owner, { name: 'zenith', as: 'zoe' })
    await press(page, 'Refresh')
    await page.getByRole('radio', { name: 'zenith' }).check()
    await sees(region(page, 'Members of zenith'), 'zoe')
    await page.reload()
    await sees(region(page, 'Members of zenith'), 'zoe')
  })
})
