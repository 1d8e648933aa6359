import { spawnSync } from 'node:child_process'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { agentScope, teammateScope } from '../../src/access/scopes'
import type { Checkout } from '../../src/project/project'
import { searchAnswers } from '../../src/search/search'
import { branchSource, commitSource, worktreeSource } from '../../src/sources/catch-up'
import type { Source } from '../../src/sources/source'
import { BIN } from '../support/cli'
import { scratchProject } from '../support/project'
import type { ScratchRepo } from '../support/repo'

type Subject = { source: Source; add(repo: ScratchRepo, word: string): void; scope?: typeof agentScope }

const committed = (repo: ScratchRepo, word: string) => repo.commit('Add a note', { [`${word}.txt`]: word })
const shared = (checkout: Checkout) =>
  teammateScope(checkout, [{ folder: '.', branch: 'main', commits: 'related', sessions: false }])

/** A preview reads the worktree, all branches and the one to be shared. */
const READS_ALL = ['share', '.', '--dry-run', '--with', '0x70997970C51812dc3A010C7d01b50e0d17dc79C8']

const SUBJECTS: Record<string, Subject> = {
  commits: { source: commitSource, add: (repo, word) => repo.commit(`Add ${word}`) },
  worktree: { source: worktreeSource, add: (repo, word) => repo.write({ [`${word}.txt`]: word }) },
  branch: { source: branchSource('main'), add: committed, scope: shared },
}

for (const [name, { source, add, scope = agentScope }] of Object.entries(SUBJECTS))
  describe(`the ${name} source`, () => {
    function setUp() {
      const { repo, owner } = scratchProject()
      const checkout = checkoutOf(owner)
      const read = (outOfTime = false) =>
        source.read(checkout, { outOfTime: () => outOfTime, onProgress: () => {} })
      const count = (question: string) =>
        searchAnswers([scope(checkout)], { question, limit: 10, now: 0 }).length
      return { repo, checkout, read, count }
    }

    it('is behind until it has read, and again after a change', async () => {
      const { repo, checkout, read } = setUp()
      expect(source.isBehind(checkout)).to.equal(true)
      // What changed within the last tick of the file clock is looked at again.
      while (source.isBehind(checkout)) await read()
      add(repo, 'walnut')
      expect(source.isBehind(checkout)).to.equal(true)
    })

    it('finds what is new once, however often it reads', async () => {
      const { repo, read, count } = setUp()
      await read()
      add(repo, 'walnut')
      await Promise.all([read(), read()])
      await read()
      expect(count('walnut')).to.equal(1)
    })

    it('ends with what is there now when a slow read overlaps a later one', async () => {
      const { repo, checkout, read, count } = setUp()
      await read()
      add(repo, 'walnut')
      let overtaken = false
      // Asked after the slow read has fetched the item, and before it stores it.
      const overtake = () => {
        if (!overtaken) {
          repo.git('reset', '-q', '--hard', repo.git('rev-list', '--max-parents=0', 'HEAD'))
          repo.git('clean', '-qf')
          overtaken = true
          spawnSync(process.execPath, [BIN, ...READS_ALL], { cwd: repo.root, env: checkout.machine.env })
        }
        return false
      }
      await source.read(checkout, { outOfTime: overtake, onProgress: () => {} })
      while (source.isBehind(checkout)) await read()
      expect(count('walnut')).to.equal(0)
    })

    it('makes progress when time is short, and finishes later', async () => {
      const { repo, checkout, read, count } = setUp()
      for (const word of ['walnut', 'almond', 'cashew']) add(repo, word)
      expect(await read(true)).to.equal(false)
      expect(source.isBehind(checkout)).to.equal(true)
      while (!(await read(true)));
      expect(['walnut', 'almond', 'cashew'].map(count)).to.eql([1, 1, 1])
    })
  })
