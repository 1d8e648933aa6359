import { rmSync } from 'node:fs'
import { expect } from 'chai'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { allowPrivate } from '../../src/actions/privacy/allow-private'
import { listHidden } from '../../src/actions/privacy/list-hidden'
import { remember } from '../../src/actions/remember'
import { scratchProject, textsOf } from '../support/project'
import { FORMATS_WITH_OUTPUT, writeClaudeSession } from '../support/sessions'
import { filesHolding, storeFile } from '../support/store-files'

const SECRET = 'vK8#qz2!Lm4x'
const ENV = {
  run: 'env',
  prints: `HOME=/home/ada\nDB_PASSWORD=${SECRET}\nSMTP_PASSWORD=never-Said-77x\nPIN_PASSWORD=x48151`,
}

describe('tool output', () => {
  for (const { name, write } of FORMATS_WITH_OUTPUT)
    it(`of ${name} hides the turns that saw a private file or repeat a secret`, async () => {
      const { repo, machine, owner, agent } = scratchProject({
        'hr/pay.csv': 'Ada,90000\n',
        'src/app.ts': '',
      })
      await addPrivate(owner, { path: 'hr/pay.csv' })
      for (const [beat, said] of [
        [{ search: { 'hr/pay.csv': 'Ada,90000' } }, 'otter searched'],
        [{ run: 'grep -rn Ada .', prints: './hr/pay.csv:1:Ada,90000' }, 'otter grepped'],
        [{ run: `python3 -c "open('hr/pay.csv')"` }, 'otter opened'],
        [ENV, `otter 试试${SECRET}吧`],
        [{ run: 'git ls-files', prints: 'hr/pay.csv\nsrc/app.ts' }, 'otter listed'],
      ] as const)
        write(machine.home, { directory: repo.root, beats: [{ person: 'Look' }, beat, { assistant: said }] })
      await point(owner)
      expect(await textsOf(owner, 'otter')).to.have.length(5)
      expect(await textsOf(agent, 'otter')).to.eql(['otter listed'])
    })

  it('counts a file that has since been deleted, and not a word that only looks like one', async () => {
    const { repo, machine, owner, agent } = scratchProject({ 'pay.csv': 'Ada,90000\n' })
    repo.commit('Drop it', { 'pay.csv': null })
    for (const [prints, assistant] of [
      ['pay.csv:Ada,90000', 'otter pay'],
      ['cache.key: 5', 'otter cache'],
    ])
      writeClaudeSession(machine.home, {
        directory: repo.root,
        beats: [{ run: 'make find', prints }, { assistant }],
      })
    await point(owner)
    await addPrivate(owner, { path: '/pay.csv' })
    expect(await textsOf(agent, 'otter')).to.eql(['otter cache'])
  })

  it('gives secrets that are known again in all text, earlier or later, and are not kept', async () => {
    const { repo, machine, owner, agent } = scratchProject({
      'run.ts': `export function otterRun() {\n  go('${SECRET}')\n}\n`,
    })
    const say = async (when: string) => {
      repo.commit(`otter commit ${when} ${SECRET}`, { [`${when}.md`]: `otter file ${SECRET}.` })
      writeClaudeSession(machine.home, {
        directory: repo.root,
        beats: [{ person: `otter ${when} (${SECRET})` }],
      })
      for (const personal of [false, true])
        await remember(agent, { fact: `${when} otter ${personal}: ${SECRET}`, personal })
      await point(owner)
    }
    await say('before')
    await remember(agent, { fact: 'otter build ax481516' })
    expect((await textsOf(agent, 'otter')).filter((text) => text.includes(SECRET))).to.have.length.above(4)

    const { file } = writeClaudeSession(machine.home, { directory: repo.root, beats: [ENV] })
    expect(await textsOf(agent, 'otter')).to.eql(['otter build ax481516'])
    await say('after')
    expect(await textsOf(agent, 'otter')).to.eql(['otter build ax481516'])

    const cleared = (await listHidden(owner)).hidden.find(({ ref }) => ref === 'after.md:1')
    await allowPrivate(owner, { id: cleared?.id ?? '' })
    owner.close()
    expect(filesHolding(machine, 'never-Said-77x')).to.eql([])
    for (const lost of [file, storeFile(machine, 'memory.db')]) rmSync(lost)
    expect(await textsOf(agent, 'otter')).to.eql([`otter file ${SECRET}.`])
  })
})
