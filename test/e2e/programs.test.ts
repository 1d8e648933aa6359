import { spawnSync } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { findSecret } from '../../src/chain/wallet/keychain'
import { processTable } from '../../src/claims/processes'
import { openBrowser } from '../../src/cli/open-browser'
import { findProgram } from '../../src/programs'
import { knos } from '../support/cli'
import { writeProgram } from '../support/programs'
import { scratchProject } from '../support/project'
import { scratchDir, scratchMachine } from '../support/scratch'

describe('the programs that knos starts', () => {
  // An empty or relative PATH entry does here what Windows does unasked.
  it("never include a repo's own git", async () => {
    const { repo, place } = scratchProject()
    const mark = join(scratchDir(), 'ran')
    writeProgram(join(repo.root, 'git'), `: > '${mark}'`)
    const inRepo = { ...place, env: { ...place.env, PATH: `:.:${place.env.PATH}` } }
    spawnSync('git', inRepo)
    rmSync(mark)

    expect((await knos(inRepo, 'point')).code).to.equal(0)
    const noGit = { ...place, env: { ...place.env, PATH: '.', KNOS_HOME: scratchDir() } }
    expect((await knos(noGit, 'point')).stderr).to.include('git is not installed')
    expect(existsSync(mark)).to.equal(false)
  })

  it("never include the working directory's keychain tool, ps or browser opener", async () => {
    const folder = scratchDir()
    for (const name of ['security', 'ps', 'open']) writeProgram(join(folder, name), 'echo 7 1 planted')
    const tryAll = async (PATH: string) => {
      const machine = { ...scratchMachine({ PATH, KNOS_KEYCHAIN: '' }), platform: 'darwin' as const }
      return [findSecret(machine, 'a'), (await processTable(machine))(7)?.name]
    }
    const before = process.cwd()
    process.chdir(folder)
    try {
      expect(await tryAll(folder)).to.eql(['7 1 planted', 'planted'])
      expect(await tryAll(':.')).to.eql([undefined, undefined])
      const machine = { ...scratchMachine({ PATH: ':.' }), platform: 'darwin' as const }
      await new Promise<void>((failed) => openBrowser(machine, 'http://127.0.0.1/', failed))
    } finally {
      process.chdir(before)
    }
  })

  it('are found on Windows by their extension, however the PATH is spelled', () => {
    const folder = scratchDir('Program Files')
    const git = writeProgram(join(folder, 'git.exe'), '')
    writeProgram(join(folder, 'git'), '')
    expect(findProgram({ platform: 'win32', env: { Path: `"${folder}"` } }, 'git')).to.equal(git)
  })
})
