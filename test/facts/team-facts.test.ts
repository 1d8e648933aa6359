import { join } from 'node:path'
import { expect } from 'chai'
import { generatePrivateKey } from 'viem/accounts'
import { checkFacts } from '../../src/actions/facts/check-facts'
import { exportFacts } from '../../src/actions/facts/export-facts'
import { importFacts } from '../../src/actions/facts/import-facts'
import { listFacts } from '../../src/actions/facts/list-facts'
import { forget } from '../../src/actions/forget'
import { unshare } from '../../src/actions/sharing/unshare'
import { sendChanges } from '../../src/actions/teams/send-changes'
import { type Member, type Team, tell, useTeams } from '../hub/world'
import { knos, startKnos } from '../support/cli'
import { failsWith } from '../support/rejection'
import { repoAt, scratchRepo } from '../support/repo'
import { cleanEnv, scratchDir } from '../support/scratch'
import { codeFor } from '../teams/people'

const SENDS = 'send returns the body unchanged.'
const PULL_REQUEST = { 'lib/response.js': 'exports.send = function send(body) {\n  return String(body)\n}\n' }

describe("a team's facts", () => {
  const world = useTeams()
  let team: Team
  let ana: Member
  let bob: Member
  let sends: string
  const from = 'acme'

  before(async () => {
    team = await world.team()
    ana = await team.sharer('ana')
    bob = await team.sharer('bob')
    const written = await tell(ana, SENDS, { kind: 'pitfall', evidence: ['lib/response.js'] })
    sends = written.inTeam
    await tell(ana, 'Callers must encode buffers themselves.', { evidence: [written.id] })
    await tell(ana, 'Header names keep their case.', { evidence: ['lib/request.js'] }, ana.owner)
  })

  it('are listed with their authors, narrowed as local ones are, and apart from those', async () => {
    const listed = async (more = {}) =>
      (await listFacts(bob.owner, { from, ...more })).facts.map(({ author, text }) => `${author}: ${text}`)
    expect(await listed()).to.have.length(3)
    expect(await listed({ kind: 'pitfall' })).to.deep.equal([`ana's codex: ${SENDS}`])
    expect(await listed({ path: 'lib/request.js' })).to.deep.equal(['ana: Header names keep their case.'])
    expect(await listed({ unapproved: true })).to.have.length(2)
    expect((await listFacts(bob.owner)).facts).to.deep.equal([])
    await failsWith('bad_option', listed({ unread: true }))
    await failsWith('no_team', listed({ from: 'other' }))
  })

  it('are given with their repo to somebody who has no clone', async () => {
    const { facts } = await listFacts(bob.context, { from: 'team' })
    expect(facts.map(({ repo }) => repo)).to.deep.equal(['shop', 'shop', 'shop'])
  })

  it('are exported with evidence that another memory can check', async () => {
    const { content, count } = await exportFacts(bob.owner, { from })
    expect(count).to.equal(3)
    const repo = scratchRepo({
      ...PULL_REQUEST,
      'lib/request.js': `${bob.repo.git('show', 'HEAD:lib/request.js')}\n`,
    })
    const other = { ...world.person().context, cwd: repo.root }
    await importFacts(other, { content })
    expect((await checkFacts(other)).stale.map(({ text }) => text)).to.have.members([
      SENDS,
      'Callers must encode buffers themselves.',
    ])
    expect((await exportFacts(bob.owner, { from, format: 'md' })).content).to.include(`**pitfall:** ${SENDS}`)
  })

  it('fail the check of a repo that the team does not share, which would otherwise always pass', async () => {
    const stranger = { ...bob.context, cwd: scratchRepo(PULL_REQUEST, 'fork').root }
    const { hint } = await failsWith('not_shared', checkFacts(stranger, { from }))
    expect(hint).to.include('--from acme/shop')
    expect((await checkFacts(stranger, { from: 'acme/shop' })).stale).to.have.length(3)
  })

  it('come whole when they take several pages', async () => {
    const cy = await team.sharer('cy', ['docs'])
    const lines = Array.from({ length: 110 }, (_, at) => ({
      text: `Note ${at}: ${'ledger '.repeat(2800)}`,
      paths: ['docs/guide.md'],
    }))
    await importFacts(cy.owner, { content: JSON.stringify(lines) })
    await sendChanges(cy.owner)
    const { facts } = await listFacts(bob.owner, { from, path: 'docs' })
    expect(new Set(facts.map(({ text }) => text)).size).to.equal(110)
    await unshare(cy.owner, { folders: ['docs'], reader: 'acme' })
  })

  it('are named to the person whose key disputes one, unless the words are the same', async () => {
    const dee = await team.sharer('dee')
    const terms = { key: 'closing', paths: ['docs'] }
    const theirs = await tell(dee, 'The ledger closes monthly.', terms)
    const agreed = await tell(bob, 'The ledger closes monthly.', terms, bob.owner)
    expect(agreed).not.to.have.property('disputes')
    const mine = await tell(bob, 'Accounts are settled weekly.', terms, bob.owner)
    expect(mine.disputes).to.eql([theirs.inTeam])
    expect(mine.message).to.include(`acme will get it ahead of ${theirs.inTeam}`)
    await forget(bob.owner, mine)
    await sendChanges(bob.owner)
    await unshare(dee.owner, { folders: ['.'], reader: 'acme' })
  })

  it('are checked against a pull request by a job that has only a key, a code and a shallow clone', async () => {
    const { code } = await codeFor({ context: team.lead.owner }, 'ci', { role: 'reader' })
    const secrets = { ...world.env(), KNOS_PRIVATE_KEY: generatePrivateKey() }
    const { origin } = team
    origin.commit('Say more', { 'README.md': 'The shop sells pecans.\n' })
    origin.git('checkout', '-qb', 'change')
    origin.commit('Send text', PULL_REQUEST)
    const job = async () => {
      const cwd = join(scratchDir('job'), 'work')
      origin.git('clone', '-q', '--depth', '2', `file://${origin.root}`, cwd)
      expect(repoAt(cwd).git('rev-parse', '--is-shallow-repository')).to.equal('true')
      const place = { cwd, env: cleanEnv(scratchDir('home'), secrets) }
      const joined = await startKnos(place, ['join', '-'], code).ended
      expect(joined.code, joined.stderr).to.equal(0)
      return () => knos(place, 'facts', 'check', '--from', from, '--since', 'HEAD^', '--fail')
    }

    const failed = await (await job())()
    expect([failed.code, failed.stderr]).to.deep.equal([1, ''])
    expect(failed.stdout).to.include(SENDS).and.include('lib/response.js has changed').and.include('2 of 3')

    bob.repo.write(PULL_REQUEST)
    const corrected = (await listFacts(bob.owner, { from, stale: true })).facts.map(({ id }) => id)
    expect(corrected).to.have.length(2).and.include(sends)
    await tell(bob, 'send makes text of any body.', { supersedes: corrected, evidence: ['lib/response.js'] })
    const check = await job()
    expect(await check()).to.include({ code: 0, stdout: '0 of 2 facts stale.\n' })

    await team.hub.close()
    const unanswered = await check()
    expect([unanswered.code, unanswered.stdout]).to.deep.equal([1, ''])
    expect(unanswered.stderr).to.match(/^error: acme's hub did not answer/)
  })
})
