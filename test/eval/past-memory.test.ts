import { expect } from 'chai'
import { point } from '../../src'
import { requireOwner } from '../../src/access/admit'
import type { Context } from '../../src/access/context'
import { distill } from '../../src/actions/distill/distill'
import { readPastMemory } from '../../src/eval/tasks/past-memory'
import { findRepo } from '../../src/repo/find-repo'
import { projectWithStandIn, stopStandIns } from '../distill/stand-in'
import { scratchProject } from '../support/project'
import { writeClaudeSession } from '../support/sessions'

function pastOf(context: Context, asOf: number) {
  requireOwner(context, 'test')
  return readPastMemory(context, findRepo(context.machine, context.cwd), asOf)
}

describe('the past of a memory', () => {
  after(stopStandIns)

  it('has no fact that was distilled later from an earlier turn', async () => {
    const { owner, machine, session } = await projectWithStandIn()
    session([{ person: 'Invoices are numbered by quarter.' }])
    const before = machine.now()
    machine.advance(1000)
    await distill(owner, {})
    expect((await pastOf(owner, machine.now())).facts).to.have.length(1)
    const { facts, turns } = await pastOf(owner, before)
    expect([facts.length, turns.length]).to.eql([0, 1])
  })

  it('has a failure as mended, and a file as edited, only once that had happened', async () => {
    const { owner, machine, repo } = scratchProject()
    writeClaudeSession(machine.home, {
      directory: repo.root,
      at: '2026-03-01T10:00:00Z',
      beats: [
        { person: 'Mend the build' },
        { run: 'make', prints: 'Error: no rule for shop', exit: 2 },
        { edit: 'README.md', at: '2026-03-01T12:00:00Z' },
        { run: 'make' },
        { assistant: 'It builds.' },
      ],
    })
    await point(owner)
    const failureAt = async (time: string) =>
      (await pastOf(owner, Date.parse(`2026-03-01T${time}Z`))).turns.find(({ part }) => part === 'error')
    expect(await failureAt('11:00')).to.deep.include({ mended: undefined, touches: [] })
    const later = await failureAt('13:00')
    expect(later?.mended).to.include({ command: 'make' })
    expect(later?.touches).to.eql([{ path: 'README.md', edited: true }])
  })
})
