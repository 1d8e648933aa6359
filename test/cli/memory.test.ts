import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { knos, knosJson, startKnos } from '../support/cli'
import { scratchProject } from '../support/project'
import { fakeToken } from '../support/property'
import { scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'

describe('the command line', () => {
  it('reads a repo, answers with the source, and writes nothing in it', async () => {
    const { repo, place, machine } = scratchProject({ 'a.md': '# Shop\n', 'yarn.lock': '' })
    const sha = repo.commit('Drop the Redis queue', { 'src/queue.txt': 'jobs' })
    const elsewhere = { ...place, cwd: machine.home }
    expect((await knos(elsewhere, 'point', repo.root)).stdout)
      .to.contain('2 commits, 2 files')
      .and.contain('1 lockfile')
    expect((await knos(elsewhere, 'ask', 'why', 'drop', 'Redis?', '-C', repo.root)).stdout).to.match(
      new RegExp(`^commit ${sha.slice(0, 8)} [\\d-]{10} by Test Author  src/queue.txt`),
    )
    expect((await knos(place, 'show', 'src/queue.txt')).stdout).to.contain('jobs')
    expect(repo.git('status', '--porcelain', '--ignored')).to.equal('')
  })

  it('finds in a fresh process what another wrote, until it is forgotten or purged', async () => {
    const { place } = scratchProject()
    const { id } = await knosJson(place, 'remember', 'Deploys are frozen')
    expect((await knosJson(place, 'ask', 'frozen deploys')).answers[0].id).to.equal(id)
    expect((await knos(place, 'forget', id)).stdout).to.contain('Archived')
    expect(await knos(place, 'ask', 'frozen deploys')).to.include({
      code: 0,
      stdout: 'Nothing in memory answers that.\n',
    })
    expect((await knos(place, 'forget', id, '--purge')).stdout).to.contain('Purged')
  })

  it('shows who holds work and who stood down', async () => {
    const { place } = scratchProject()
    await knos(place, 'claim', 'queue migration', '--path', 'src')
    expect((await knos(place, 'claim', 'migrate the queue')).code).to.equal(1)
    expect((await knos(place, 'claim', 'queue migration', '--renew')).code).to.equal(0)
    expect((await knos(place, 'status')).stdout)
      .to.match(/"queue migration".*until.*src/)
      .and.contain('stood down')
    expect((await knos(place, 'done')).stdout).to.contain('Released "queue migration"')
  })

  it('lists, adds and removes private rules, and clears a false alarm', async () => {
    const { place } = scratchProject({ 'hr/pay.md': 'wages', 'a.txt': fakeToken() })
    await knos(place, 'point')
    expect((await knos(place, 'private', 'hr')).stdout).to.contain('It hides 1 commit, 1 file.')
    expect((await knos(place, 'private')).stdout)
      .to.contain('hr/')
      .and.contain('*.pem')
    const { stdout } = await knos(place, 'private', '--hidden')
    expect(stdout).to.contain('matches the rule hr/').and.not.contain(fakeToken())
    expect((await knos(place, 'private', '--allow', /(\w+) +a\.txt/.exec(stdout)?.[1] ?? '')).code).to.equal(
      0,
    )
    await knos(place, 'private', 'hr', '--remove')
    expect((await knos(place, 'private', '--hidden')).stdout).to.contain('Nothing is hidden')
  })

  it('never lets remembered text drive the terminal', async () => {
    const { repo, place } = scratchProject()
    const text = 'walnut \x1b]0;title\x07\x1b[2J\u009b31m $(touch ran)'
    repo.commit(text)
    expect((await knos(place, 'ask', 'walnut')).stdout)
      .to.contain('walnut  $(touch ran)')
      .and.not.contain('\x1b')
    expect((await knosJson(place, 'ask', 'walnut')).answers[0].text).to.equal(text)
  })

  it('leads with the few commands that most people need, and shows the rest in groups', async () => {
    const { code, stdout } = await knos(scratchProject().place)
    expect(code).to.equal(0)
    expect(stdout).to.match(/Start here.*knos connect.*Usage:.*Memory:.*point.*Agents:.*claim.*Teams:.*sync/s)
  })

  it('ends quietly when whatever reads its help has gone', async () => {
    const { child, ended } = startKnos(scratchProject().place, ['--help'])
    child.stdout.destroy()
    expect(await ended).to.include({ code: 0, stderr: '' })
  })

  it("gives a command's help for `help` too", async () => {
    expect((await knos(scratchProject().place, 'help', 'facts', 'import')).stdout).to.contain(
      'Usage: knos facts import',
    )
  })

  it('shows no progress for a quick read, and lists facts when no subcommand is named', async () => {
    const { place } = scratchProject()
    await knos(place, 'remember', 'Deploys are frozen')
    const { code, stdout, stderr } = await knos(place, 'facts')
    expect([code, stderr]).to.eql([0, ''])
    expect(stdout).to.contain('Deploys are frozen')
  })

  it('reports a refusal on stderr like any error, and keeps its usual reply for --json', async () => {
    const { place } = scratchProject()
    await knos(place, 'claim', 'queue')
    for (const [args, status] of [
      [['show', 'missing.md'], 'nothing'],
      [['claim', 'queue'], 'held'],
    ] as const) {
      const { code, stdout, stderr } = await knos(place, ...args)
      expect([code, stdout]).to.eql([1, ''])
      expect(stderr).to.match(/^error: .+\n.+\n$/)
      expect(JSON.parse((await knos(place, ...args, '--json')).stdout).status).to.equal(status)
    }
  })

  it("leaves git's own merge messages out of a file's latest commits", async () => {
    const { repo, place } = scratchProject({ 'a.md': 'one' })
    repo.git('checkout', '-q', '-b', 'side')
    repo.commit('Merge the two lists', { 'a.md': 'two' })
    repo.git('checkout', '-q', '-')
    repo.git('merge', '-q', '--no-ff', '--no-edit', 'side')
    expect((await knos(place, 'about', 'a.md')).stdout)
      .to.contain('Merge the two lists')
      .and.not.contain('Merge branch')
  })

  const MISTAKES: [string, () => string, string[], RegExp][] = [
    ['a folder that is not a repo', scratchDir, ['point'], /not in a git repository/],
    ['a folder that does not exist', scratchDir, ['ask', 'x', '-C', 'missing'], /does not exist/],
    ['an empty repo', () => scratchRepo().root, ['point'], /no commits or files/],
    ['an empty question', scratchDir, ['ask', ' '], /question is empty/],
    ['an overlong question', scratchDir, ['ask', 'x'.repeat(5000)], /the limit is 4,000/],
    ['a bad limit', scratchDir, ['ask', 'x', '--limit', 'ten'], /whole number/],
    ['a bad source', scratchDir, ['ask', 'x', '--source', 'email'], /not a kind of source/],
    ['a misspelt command', scratchDir, ['aks'], /Did you mean ask/],
    ['an unknown flag', scratchDir, ['ask', '-z'], /Unknown option/],
    ['a misspelt subcommand', scratchDir, ['facts', 'lst'], /no command 'lst'.*list, timeline/],
    ['a missing argument', scratchDir, ['wallet', 'export'], /Usage: knos wallet export .*<file>/],
  ]
  for (const [mistake, folder, args, cause] of MISTAKES)
    it(`gives a cause and a next step for ${mistake}, and changes nothing`, async () => {
      const { env, home } = scratchMachine()
      const { code, stdout, stderr } = await knos({ cwd: folder(), env }, '--json', ...args)
      expect([code, stderr.trim().split('\n').length, existsSync(join(home, '.knos'))]).to.eql([1, 2, false])
      const { message, hint } = JSON.parse(stdout).error
      expect(`${message} ${hint}`).to.match(cause)
    })

  it('adds the stack trace only when asked', async () => {
    const { stderr } = await knos({ cwd: scratchDir(), env: scratchMachine().env }, 'point', '--verbose')
    expect(stderr).to.match(/\n +at /)
  })
})
