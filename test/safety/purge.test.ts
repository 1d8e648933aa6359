import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { audit } from '../../src/actions/sharing/audit'
import { share } from '../../src/actions/sharing/share'
import { verifyAudit } from '../../src/actions/sharing/verify-audit'
import { randomAddress } from '../support/chain'
import { knosJson } from '../support/cli'
import { startAgent } from '../support/mcp'
import { scratchProject, textsOf } from '../support/project'
import { SESSION_FORMATS, writeClaudeSession } from '../support/sessions'
import { expectSound, filesHolding } from '../support/store-files'

const WORD = 'zyxquokk'
const TEXT = `Hide the ${WORD} from everyone`

describe('a purged session turn', () => {
  for (const { name, write } of SESSION_FORMATS)
    it(`of ${name} leaves no trace, and stays out when the session goes on or is read afresh`, async () => {
      const { repo, owner, machine } = scratchProject()
      const beats = [{ person: TEXT }, { assistant: 'Marmalade first' }]
      const session = write(machine.home, { directory: repo.root, beats })
      const { folder } = await point(owner)
      const [{ id }] = (await ask(owner, { question: WORD })).answers
      await remember(owner, { fact: 'Pelicans nest here', evidence: [id] })
      await purge(owner, { id })

      session.append({ edit: join(repo.root, 'README.md') }, { assistant: 'Marmalade second' })
      for (const afresh of [false, true]) {
        if (afresh) rmSync(join(folder, 'memory.db'))
        await point(owner)
        expect(await textsOf(owner, 'marmalade')).to.have.members(['Marmalade first', 'Marmalade second'])
        owner.close()
        expect(filesHolding(machine, WORD)).to.eql([])
      }
      expectSound(machine)
    })

  it('that was part of a long message stays out, and the other parts stay in', async () => {
    const { repo, owner, machine } = scratchProject()
    const filler = (word: string) => `The ${word} is ripe today. `.repeat(200)
    const beats = [{ person: [filler('apricot'), TEXT, filler('damson')].join('\n\n') }]
    writeClaudeSession(machine.home, { directory: repo.root, beats })
    const { folder } = await point(owner)
    await purge(owner, { id: (await ask(owner, { question: WORD })).answers[0].id })
    rmSync(join(folder, 'memory.db'))
    await point(owner)
    expect(await textsOf(owner, 'damson')).not.to.eql([])
    owner.close()
    expect(filesHolding(machine, WORD)).to.eql([])
  })
})

describe('purged text that a teammate had asked about', () => {
  it('leaves the audit trail and every WAL while a server has them open, and the trail verifies', async () => {
    const { owner, machine, place } = scratchProject({ 'src/a.md': 'Walnuts\n' })
    const reader = randomAddress()
    const { id } = await remember(owner, { fact: TEXT, paths: ['src'] })
    await share(owner, { folders: ['src'], reader })
    owner.close()
    const server = await startAgent(place)
    for (const query of [`Is it true? ${TEXT}.`, TEXT.toLowerCase(), 'walnuts'])
      await server.call('search', { query, on_behalf_of: reader })
    expect(filesHolding(machine, WORD).join()).to.include('access.db')

    await knosJson(place, 'forget', id, '--purge')
    const left = filesHolding(machine, WORD)
    await server.close()
    expect(left).to.eql([])
    expect((await audit(owner)).entries.map(({ question }) => question)).to.eql(['walnuts', null, null])
    expect(await verifyAudit(owner)).to.include({ intact: true, purged: 2 })
  })
})
