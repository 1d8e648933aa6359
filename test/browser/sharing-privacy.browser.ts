import { execFileSync } from 'node:child_process'
import { expect } from 'chai'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { scratchProject, textsOf } from '../support/project'
import { MARKUP, press, region, sees, sharedView } from './browser'

/** In two parts, so that no scanner takes this file for a leak. */
const TOKEN = ['ghp', 'k3Jd8sLq0PzX7vBn2MwRt5YhGc9AeU4iFo6T'].join('_')
const SECRET = `Deploy with ${TOKEN} ${MARKUP}`

describe('what is private', () => {
  let project: ReturnType<typeof scratchProject>

  const open = sharedView(() => {
    project = scratchProject({ 'deploy.md': `${SECRET}\n`, 'pay.md': 'Salaries are reviewed in March.\n' })
    project.repo.commit('Rename the salaries', {
      'pay.md': null,
      'wages.md': 'Salaries are reviewed in March.\n',
    })
    return project
  })

  it('shows the text before it is cleared as no secret, and can hide it again', async () => {
    const isSeen = async () => (await textsOf(project.agent, 'deploy')).join().includes(TOKEN)
    const { page } = await open('sharing')
    const dialog = page.getByRole('dialog')
    const clear = async () => {
      await press(dialog, 'Not a secret…')
      await sees(dialog, SECRET, 'anyone whose share covers it')
      expect(await isSeen()).to.equal(false)
      await press(dialog, 'It is no secret: show it')
      await sees(dialog, 'deploy.md:1 is no longer hidden.')
      expect(await isSeen()).to.equal(true)
    }
    await press(page, 'What is hidden…')
    await clear()
    await press(dialog, 'Undo')
    await clear()
    await press(dialog, 'Close')
    await press(region(page, 'Private rules'), 'Hide again')
    await sees(page, 'deploy.md:1 is hidden again.')
    expect(await isSeen()).to.equal(false)
  })

  it("gives the command line's warnings about a rule", async () => {
    const { page } = await open('sharing')
    const rules = region(page, 'Private rules')
    const add = async (path: string) => {
      await page.getByLabel('Path or pattern').fill(path)
      await press(page, 'Make private')
    }
    await add('wagse.md')
    await sees(rules, 'wagse.md changes nothing that is stored so far')
    await add('wages.md')
    await sees(rules, 'Its other names are private with it: pay.md')
    project.repo.commit('Drop the salaries', { 'wages.md': null })
    await textsOf(project.agent, 'salaries')
    await page.reload()
    await sees(rules, 'wages.md is marked private, but has gone')
  })

  it('lists a hidden file, however many hidden commits it brings', async () => {
    const { repo, owner } = project
    const commit = (at: number) =>
      `commit refs/heads/main\ncommitter A <a@example.com> ${1_770_000_000 + at} +0000\ndata <<E\nRaise ${at}\nE\n${at ? '' : 'from refs/heads/main^0\n'}M 644 inline bonus.md\ndata <<E\nThe bonus is ${at}.\nE\n`
    const input = Array.from({ length: 210 }, (_, at) => commit(at)).join('\n')
    execFileSync('git', ['fast-import', '--quiet'], { cwd: repo.root, env: project.machine.env, input })
    repo.git('reset', '-q', '--hard')
    await addPrivate(owner, { path: 'bonus.md' })
    await textsOf(owner, 'bonus')

    const { page } = await open('sharing')
    await press(page, 'What is hidden…')
    await sees(region(page, 'Files'), 'bonus.md matches the rule bonus.md')
    const others = region(page, 'Commits, facts and session turns')
    await press(others, 'Show all')
    expect(await others.getByText('bonus.md matches').count()).to.equal(210)
  })
})
