import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import type { Context } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { forget } from '../../src/actions/forget'
import { point } from '../../src/actions/point'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { startAgent } from '../support/mcp'
import { refsOf, scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { filesHolding } from '../support/store-files'

const idOf = async (context: Context, question: string, kind: string) =>
  (await ask(context, { question, sources: [kind] })).answers[0]?.id ?? ''

describe('forgetting', () => {
  it('tells the owner, and no agent, that an id is archived already', async () => {
    const { owner, agent } = scratchProject()
    const { id } = await remember(owner, { fact: 'Jobs live in Postgres' })
    await forget(owner, { id })
    expect((await failsWith('unknown_id', forget(owner, { id }))).message).to.include('archived already')
    expect((await failsWith('unknown_id', forget(agent, { id }))).message).to.include('Nothing in memory')
  })

  it('keeps a chunk and its symbols out of answers while the file changes elsewhere', async () => {
    const { repo, owner, agent } = scratchProject({ 'a.ts': 'export function walnut() {}\n' })
    await forget(agent, { id: await idOf(agent, 'walnut', 'file') })
    repo.write({ 'a.ts': '\n\nexport function walnut() {}\n' })
    expect(await refsOf(owner, 'walnut')).to.eql([])
  })
})

describe('purging', () => {
  const WORD = 'zyxquokk'

  for (const kind of ['commit', 'file', 'symbol', 'fact'])
    it(`leaves nothing of a ${kind} on disk, with a server running, and does not read it again`, async () => {
      const { repo, owner, machine, place } = scratchProject()
      if (kind === 'commit') repo.commit(`Hide the ${WORD}`)
      else if (kind === 'fact') await remember(owner, { fact: `Hide the ${WORD}`, about: WORD, key: WORD })
      else repo.commit('Add code', { 'a.ts': `export function ${WORD}() {}\n` })
      const server = await startAgent(place)
      expect((await server.call('search', { query: WORD })).data.status).to.equal('answered')
      const id = await idOf(owner, WORD, kind)
      await forget(owner, { id })

      await purge(owner, { id })
      const { folder } = await point(owner)
      await server.close()
      expect(filesHolding(machine, WORD)).to.eql([])
      rmSync(join(folder, 'memory.db'))
      expect(await textsOf(owner, WORD)).to.eql([])
    })

  it('keeps purged lines out after the file is edited, and reads its new lines', async () => {
    const { repo, owner } = scratchProject({ 'a.txt': `the ${WORD} line\n` })
    await purge(owner, { id: await idOf(owner, WORD, 'file') })
    repo.write({ 'a.txt': `walnut\nthe ${WORD} line\n` })
    expect([await textsOf(owner, WORD), await textsOf(owner, 'walnut')]).to.eql([[], ['walnut']])
  })

  it('names the longer passages that still quote the text', async () => {
    const { repo, owner } = scratchProject()
    repo.commit(`Note: hide the ${WORD}, always`)
    const { id } = await remember(owner, { fact: `hide the ${WORD}` })
    const commit = await idOf(owner, WORD, 'commit')
    expect((await purge(owner, { id })).quotedIn).to.eql([commit])
  })

  it('is for the person alone', () => failsWith('owner_only', purge(scratchProject().agent, { id: 'a' })))
})
