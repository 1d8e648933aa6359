import { spawnSync } from 'node:child_process'
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import type { Context } from '../../src/access/context'
import { ownerScope } from '../../src/access/scopes'
import { about } from '../../src/actions/about'
import { brief } from '../../src/actions/agents/brief'
import { instructions } from '../../src/actions/agents/instructions'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { done } from '../../src/actions/done'
import { listFacts } from '../../src/actions/facts/list-facts'
import { promoteFact } from '../../src/actions/facts/promote-fact'
import { restoreFact } from '../../src/actions/facts/restore-fact'
import { forget } from '../../src/actions/forget'
import { point } from '../../src/actions/point'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { route } from '../../src/actions/route'
import { show } from '../../src/actions/show'
import { addToWorkspace } from '../../src/actions/workspaces/add-to-workspace'
import { listWorkspaces } from '../../src/actions/workspaces/list-workspaces'
import { removeFromWorkspace } from '../../src/actions/workspaces/remove-from-workspace'
import { knosHome } from '../../src/machine'
import { allPassages } from '../../src/store/memory/read-passages'
import { knos, knosJson, startKnos } from '../support/cli'
import { startAgent } from '../support/mcp'
import { asAgent, scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchDir } from '../support/scratch'
import { writeClaudeSession } from '../support/sessions'
import { shopFolder } from './shop'

describe('a workspace', () => {
  const { machine, above, api, web } = shopFolder()
  const why = 'why was total renamed to total_cents?'
  const first = async (context: Context, question: string) => (await ask(context, { question })).answers[0]
  let renamed: string

  before(() => {
    renamed = api.commit('Rename total to total_cents, since floats lost pennies', {
      'src/orders.md': 'Orders have total_cents.\n',
    })
  })
  after(() => above.owner.close())

  it('is offered in a folder of repos, and made there without writing in them', async () => {
    expect((await ask(web.agent, { question: why })).status).to.equal('nothing')
    expect((await failsWith('not_a_repo', ask(above.owner, { question: why }))).hint).to.include(
      'knos workspace add shop',
    )
    expect((await addToWorkspace(above.owner, { name: 'Shop' })).added).to.eql(['api', 'web'])
    expect([api, web].map(({ git }) => git('status', '--porcelain', '--ignored'))).to.eql(['', ''])
    await failsWith('in_workspace', addToWorkspace(api.owner, { name: 'other' }))
    await failsWith('bad_name', addToWorkspace(api.owner, { name: '../x' }))
  })

  it("answers from a sibling, and names each answer's repo", async () => {
    for (const { agent } of [web, above]) {
      const { source } = await first(agent, why)
      expect(source).to.include({ ref: renamed, repo: 'api' })
      expect(source.label).to.match(/\(in api\)$/)
    }
  })

  it('puts the current repo first', async () => {
    const repos = async (context: Context) =>
      (await ask(context, { question: 'deploy with care' })).answers.map(({ source }) => source.repo)
    expect([await repos(web.agent), await repos(api.agent)]).to.eql([
      ['web', 'api'],
      ['api', 'web'],
    ])
  })

  it("reads a sibling's id, or its path however that is typed", async () => {
    const read = async (context: Context, ref: string) =>
      (await show(context, { ref })).answers.map(({ source }) => `${source.repo} ${source.ref}`)
    expect(await read(web.agent, (await first(web.agent, why)).id)).to.eql([`api ${renamed}`])
    for (const ref of ['api/README.md', '../api/README.md', join(api.root, 'README.md')])
      expect(await read(web.agent, ref), ref).to.eql(['api README.md:1'])
    for (const ref of ['README.md', 'web/README.md'])
      expect(await read(web.agent, ref), ref).to.eql(['web README.md:1'])
    expect(await read(web.agent, 'src/orders.md')).to.eql(['api src/orders.md:1'])
    expect(await read(above.agent, 'web/README.md')).to.eql(['web README.md:1'])
  })

  it('covers siblings in about, route and a filter by path', async () => {
    expect((await about(web.agent, { thing: 'api/src/orders.md' })).thing).to.include({
      kind: 'file',
      path: 'src/orders.md',
    })
    const { files = [] } = await route(web.agent, { goal: 'show total_cents of orders in the cart' })
    expect(files.slice(0, 2).map(({ repo, path }) => `${repo}/${path}`)).to.eql([
      'web/src/cart.md',
      'api/src/orders.md',
    ])
    const { answers } = await ask(web.agent, { question: 'deploy', path: '../api' })
    expect(answers.map(({ source }) => source.repo)).to.eql(['api'])
  })

  it("holds a claim to its own repo's paths, also when it is taken from above", async () => {
    await claim(asAgent(above.owner, 'other'), { topic: 'tidy up', paths: ['web/README.md'] })
    const { answers } = await ask(api.agent, { question: 'deploy with care' })
    expect(answers.map(({ source, heldBy }) => [source.repo, heldBy])).to.eql([
      ['api', undefined],
      ['web', 'other'],
    ])
    expect(
      (await ask(web.agent, { question: 'deploy with care' })).answers.map(({ heldBy }) => heldBy),
    ).to.eql(['other', undefined])
    await failsWith(
      'outside_repo',
      claim(above.agent, { topic: 'checkout flow', paths: ['web/src', 'api/src'] }),
    )
    expect((await done(asAgent(above.owner, 'other'))).released).to.have.length(1)
  })

  it('keeps a fact for all its repos, whether written so or promoted, and in no other', async () => {
    await remember(api.agent, { fact: 'Money is always in cents', kind: 'constraint', workspace: true })
    const own = await remember(api.owner, { fact: 'Releases go out on Tuesdays', kind: 'procedure' })
    expect((await brief(web.agent)).text)
      .to.include('always in cents')
      .and.not.include('Tuesdays')
    const { id } = await promoteFact(web.owner, { id: own.id })
    expect((await brief(web.agent)).text).to.include('Tuesdays')
    expect(
      (await ask(api.agent, { question: 'releases tuesdays', sources: ['fact'] })).answers.map(
        (answer) => answer.id,
      ),
    ).to.eql([id])
    expect((await listFacts(web.owner)).facts.map(({ workspace, personal }) => [workspace, personal])).to.eql(
      [
        ['shop', false],
        ['shop', false],
      ],
    )

    const other = scratchProject(undefined, machine)
    expect(await textsOf(other.agent, 'money cents')).to.eql([])
    await failsWith('no_workspace', remember(other.agent, { fact: 'A stray', workspace: true }))
    await purge(web.owner, { id })
    expect(spawnSync('grep', ['-rl', 'Tuesdays', knosHome(machine)], { encoding: 'utf8' }).stdout).to.equal(
      '',
    )
  })

  it('from above, files a fact by its path or else for all, and forgets one in any repo', async () => {
    const placed = await remember(above.agent, { fact: 'Baskets expire hourly', paths: ['web/src/cart.md'] })
    await remember(above.agent, { fact: 'Staging sleeps at night' })
    expect(await first(api.agent, 'baskets expire')).to.deep.include({
      id: placed.id,
      paths: ['src/cart.md'],
    })
    expect(
      (await listFacts(api.owner)).facts.find(({ text }) => text.includes('Staging'))?.workspace,
    ).to.equal('shop')
    await forget(api.agent, { id: placed.id })
    expect(await textsOf(web.agent, 'baskets expire hourly')).to.not.include('Baskets expire hourly')
  })

  it('opens briefs with its instructions, and names the siblings', async () => {
    await instructions(web.owner, { scope: 'shop', text: 'Change the API first.' })
    expect((await brief(api.agent)).text)
      .to.match(/^The instructions of workspace shop:\nChange the API first\./)
      .and.include('in workspace shop with web (../web)')
  })

  it('finds an exchange that began in one repo and edited the other, from both', async () => {
    await point(web.owner)
    writeClaudeSession(machine.home, {
      directory: web.root,
      beats: [
        { person: 'Add a voucher field to orders' },
        { edit: '../api/src/orders.md' },
        { assistant: 'Added it.' },
      ],
    })
    for (const { agent } of [web, api])
      expect(await textsOf(agent, 'voucher field')).to.include('Add a voucher field to orders')
  })

  it('serves commands, the MCP server and the start hook in the folder above', async () => {
    expect((await knosJson(above.place, 'status')).repos.map(({ repo }) => repo)).to.eql(['api', 'web'])
    expect((await knos(above.place, 'private', 'x')).stderr).to.include('api, web')
    const agent = await startAgent(above.place)
    expect((await agent.call('search', { query: why })).text).to.include('(in api)')
    await agent.close()
    const payload = JSON.stringify({
      session_id: 's1',
      cwd: above.root,
      hook_event_name: 'SessionStart',
      source: 'startup',
    })
    const { stdout } = await startKnos(above.place, ['hook', 'claude-code', 'start'], payload).ended
    expect(stdout).to.include('knos remembers web').and.include('with api').and.include('voucher')
  })

  it('forgets and restores a turn in every repo that has a copy', async () => {
    const request = 'Rename coupon to rebate on both sides'
    writeClaudeSession(machine.home, {
      directory: above.root,
      beats: [{ person: request }, { edit: 'api/src/orders.md' }, { edit: 'web/src/cart.md' }],
    })
    for (const { owner } of [api, web]) await point(owner)
    const copies = () =>
      [api, web]
        .flatMap(({ owner }) => allPassages(ownerScope(checkoutOf(owner))))
        .filter(({ text }) => text === request)
    const [{ id }] = copies()
    expect(copies()).to.have.length(2)
    await forget(web.owner, { id })
    expect(copies()).to.eql([])
    await restoreFact(web.owner, { id })
    expect(copies()).to.have.length(2)
  })

  it('follows a repo that is moved, and lets one go', async () => {
    renameSync(api.root, `${api.root}-v2`)
    await point({ ...api.owner, cwd: `${api.root}-v2` })
    expect((await first(web.agent, why)).source.repo).to.equal('api-v2')
    await removeFromWorkspace(web.owner, { repo: 'api-v2' })
    expect((await ask(web.agent, { question: why })).answers.map(({ source }) => source.ref)).to.not.include(
      renamed,
    )
    expect((await listWorkspaces(web.owner)).workspaces).to.eql([
      { name: 'shop', repos: [{ name: 'web', root: web.root }] },
    ])
  })
})

describe('a personal fact', () => {
  it('needs no repo', async () => {
    const { machine, agent, owner } = scratchProject()
    const nowhere = { ...owner, cwd: scratchDir() }
    const old = await remember(nowhere, { fact: 'I prefer tabs', personal: true })
    await remember(nowhere, { fact: 'I prefer spaces over tabs', personal: true, supersedes: old.id })
    expect(await textsOf(agent, 'tabs')).to.eql(['I prefer spaces over tabs'])
    await failsWith('not_a_repo', remember(nowhere, { fact: 'For no repo' }))
    const server = await startAgent({ cwd: nowhere.cwd, env: machine.env })
    expect((await server.call('remember', { fact: 'I read diffs first', personal: true })).text).to.include(
      'Remembered',
    )
    await server.close()
  })
})
