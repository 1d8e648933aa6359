import { readdirSync } from 'node:fs'
import { expect } from 'chai'
import { knos } from '../support/cli'
import { scratchRepo } from '../support/repo'
import { scratchDir } from '../support/scratch'
import { ledgerProject } from '../support/sharing'

describe('knos demo', () => {
  it('runs the whole cycle on the repo it is given, and leaves nothing behind', async () => {
    const TMPDIR = scratchDir('tmp')
    const { repo, machine } = ledgerProject({ TMPDIR })
    const { code, stdout, stderr } = await knos({ cwd: machine.home, env: machine.env }, 'demo', repo.root)
    expect(code, stderr).to.equal(0)
    expect(stdout).to.match(
      /\[src\/.*is held by agent-one.*"override".*Shared src.*Joined.*\(from owner\/shop\).*Unshared src.*Nothing shared with you\./s,
    )
    expect(stdout).to.match(
      /Made the team.*their-agent> search.*pitfall by ana's agent-one.*TZ is set to UTC.*bob .* is no longer in crew.*Nothing shared with you\./s,
    )
    expect([readdirSync(TMPDIR), readdirSync(machine.home), repo.git('status', '--porcelain')]).to.deep.equal(
      [[], [], ''],
    )
  })

  it('says what to do where there is nothing to show', async () => {
    const { env } = ledgerProject().machine
    for (const [cwd, cause] of [
      [scratchDir(), 'not in a git repository'],
      [scratchRepo().root, 'no default branch'],
    ]) {
      const { code, stderr } = await knos({ cwd, env }, 'demo')
      expect(code).to.equal(1)
      expect(stderr).to.include(cause)
    }
  })
})
