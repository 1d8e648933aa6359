import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import {
  addPrivate,
  ask,
  type Context,
  exportFacts,
  forget,
  listFacts,
  point,
  purge,
  remember,
  share,
  unshare,
} from '../../src'
import { resumeShares } from '../../src/actions/backup/resume-shares'
import { verifyAudit } from '../../src/actions/sharing/verify-audit'
import { randomAddress } from '../support/chain'
import { talk } from '../support/clones'
import { asAgent } from '../support/project'
import { seeded } from '../support/property'
import { expectSound, filesHolding } from '../support/store-files'
import { backUp, lose, origin, restoreOn, useLaptops } from './world'

const folder = fc.constantFrom('src', 'docs', 'hr')
const FILE_IN = { src: 'src/billing.md', docs: 'docs/guide.md', hr: 'hr/pay.md' }
const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      does: fc.constant('remember'),
      folder,
      as: fc.constantFrom('owner', 'agent', 'personal', 'keyed'),
    }),
  },
  { weight: 2, arbitrary: fc.record({ does: fc.constant('talk'), folder }) },
  { weight: 2, arbitrary: fc.record({ does: fc.constant('share'), folder, sessions: fc.boolean() }) },
  { weight: 3, arbitrary: fc.record({ does: fc.constantFrom('forget', 'purge'), which: fc.nat(20) }) },
  { weight: 2, arbitrary: fc.record({ does: fc.constantFrom('hide', 'unshare'), folder }) },
)

describe('a backup that is restored on a new machine', function () {
  const runs = seeded(3)
  this.timeout(runs.numRuns * 60_000)
  const laptop = useLaptops()
  const reader = randomAddress()

  /** All that the owner, an agent and a teammate are told, and every fact with its history. */
  async function seenBy(owner: Context) {
    const answers = async (context: Context, route = {}) => {
      const reply = await ask(context, { question: 'ledger', limit: 50, ...route })
      return reply.answers
        .map(({ id, text, paths, citation }) => JSON.stringify([id, text, paths, citation]))
        .sort()
    }
    return {
      owner: await answers(owner),
      agent: await answers(asAgent(owner)),
      teammate: await answers(owner, { onBehalfOf: reader }),
      facts: (await exportFacts(owner, { format: 'jsonl' })).content,
      listed: (await listFacts(owner)).facts.map(({ id }) => id).sort(),
    }
  }

  it('shows everyone just what they saw before, in a clone at another path', async () => {
    const url = origin()
    const met = { teammate: 0, hidden: 0, purged: 0 }
    const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 14 }), async (steps) => {
      const old = laptop()
      const first = old.clone(url)
      const { owner } = first
      await point(owner)
      const [shared, purged] = [new Set<string>(), [] as string[]]
      for (const [at, each] of steps.entries()) {
        const word = `quince${at}x`
        if (each.does === 'remember')
          await remember(each.as === 'agent' ? first.agent : owner, {
            fact: `The ledger has a ${word}`,
            ...(each.as === 'personal' ? { personal: true } : { paths: [FILE_IN[each.folder]] }),
            ...(each.as === 'keyed' && { key: 'fruit' }),
          })
        else if (each.does === 'talk') talk(owner, `The ledger needs a ${word}`, FILE_IN[each.folder])
        else if (each.does === 'hide') await addPrivate(owner, { path: each.folder })
        else if (each.does === 'share') {
          await share(owner, { folders: [each.folder], reader, sessions: each.sessions })
          shared.add(each.folder)
        } else if (each.does === 'unshare') {
          if (shared.delete(each.folder)) await unshare(owner, { folders: [each.folder], reader })
        } else if ('which' in each) {
          const { answers } = await ask(owner, { question: 'ledger', limit: 50 })
          const chosen = answers.toSorted((a, b) => a.text.localeCompare(b.text))[each.which % answers.length]
          if (chosen) await (each.does === 'purge' ? purge : forget)(owner, { id: chosen.id })
          if (chosen && each.does === 'purge') purged.push(...(chosen.text.match(/quince\d+x/) ?? []))
        }
      }
      const before = await seenBy(owner)
      const trail = await verifyAudit(owner)
      const { file } = await backUp(old.context)
      old.context.close()
      lose(first)
      rmSync(join(old.machine.home, '.claude'), { recursive: true, force: true })

      const fresh = laptop()
      await restoreOn(fresh.context, file)
      const second = fresh.clone(url)
      expect(await verifyAudit(second.owner)).to.eql(trail)
      expect((await seenBy(second.owner)).teammate).to.eql([])
      await resumeShares(second.owner)
      expect(await seenBy(second.owner)).to.eql(before)
      await restoreOn(fresh.context, file)
      expect(await seenBy(second.owner)).to.eql(before)
      fresh.context.close()
      expectSound(fresh.machine)
      for (const word of purged) expect(filesHolding(fresh.machine, word)).to.eql([])
      met.teammate += before.teammate.length
      met.hidden += before.owner.length - before.agent.length
      met.purged += purged.length
    })
    await fc.assert(property, { ...runs, endOnFailure: true })
    for (const count of Object.values(met)) expect(count, JSON.stringify(met)).to.be.above(0)
  })
})
