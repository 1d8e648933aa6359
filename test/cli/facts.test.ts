import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { FILES, note, QUEUE } from '../facts/project'
import { knos, knosJson, startKnos } from '../support/cli'
import { scratchProject } from '../support/project'

describe('the facts commands', () => {
  it('flag a conflict, settle it with the command they print, and undo that', async () => {
    const { place, owner } = scratchProject(FILES)
    const say = async (...args: string[]) => (await knos(place, ...args)).stdout
    const old = await note(owner, 'The site is hosted on Heroku')
    const remembered = await say('remember', 'The site is hosted on Fly.io', '--evidence', 'docs/plan.md')
    const command = /knos (facts supersede \w+ \w+)/.exec(remembered)?.[1] ?? ''
    expect(await say('facts', 'conflicts')).to.include(command)
    expect(await say(...command.split(' '))).to.include(`replaces ${old.id}`)
    expect(await say('facts', 'restore', old.id)).to.include(`Restored ${old.id}.\nIt may conflict with`)
    expect(await say('facts', 'timeline', old.id)).to.match(
      /Heroku.*Superseded.*restored.*Fly\.io.*Evidence: docs\/plan\.md/s,
    )
    expect(await say('facts', 'list')).to.match(/^docs\/plan\.md\n {2}The site.*May conflict.*general/s)
    expect(await say('facts', 'approve', old.id)).to.include('no share covers it')
  })

  it('fail a CI job that imports facts and finds one broken by the branch', async () => {
    const { place, owner } = scratchProject(FILES)
    await note(owner, 'Backoff is linear', { evidence: ['src/queue.ts:3-5'] })
    await knosJson(place, 'facts', 'export', 'facts.jsonl')
    const ci = scratchProject(FILES)
    await startKnos(ci.place, ['facts', 'import', '-'], readFileSync(join(place.cwd, 'facts.jsonl'), 'utf8'))
      .ended
    ci.repo.git('switch', '-qc', 'square')
    ci.repo.commit('Square the delay', { 'src/queue.ts': QUEUE.replace('* 1000', '** 2') })
    const { code, stdout } = await knos(ci.place, 'facts', 'check', '--since', 'main', '--fail')
    expect([code, stdout.includes('src/queue.ts:3-5 has changed')]).to.deep.equal([1, true])
  })

  it('import a notes file saved as UTF-16, and say when a file cannot be read', async () => {
    const { place } = scratchProject(FILES)
    writeFileSync(join(place.cwd, 'CLAUDE.md'), '\ufeff## Café\r\n- Use pnpm\r\n', 'utf16le')
    expect((await knos(place, 'facts', 'import', 'CLAUDE.md')).stdout).to.equal('Imported 1 fact.\n')
    expect((await knos(place, 'facts', 'export', '--format', 'markdown')).stdout).to.equal(
      '# Facts\n\n## Café\n\n- Use pnpm\n',
    )
    expect((await knos(place, 'facts', 'import', 'src')).stderr).to.include('src cannot be read (EISDIR)')
  })

  it('import a Windows-1252 file by a guess, and say so', async () => {
    const { place } = scratchProject(FILES)
    writeFileSync(join(place.cwd, 'notes.md'), '- Use \x93caf\xe9\x94\r\n', 'latin1')
    expect((await knos(place, 'facts', 'import', 'notes.md')).stdout).to.include('guessed to be windows-1252')
    expect((await knos(place, 'facts', 'export', '--format', 'markdown')).stdout).to.include('- Use “café”\n')
    expect(await knosJson(place, 'facts', 'import', 'notes.md')).to.include({
      guessedEncoding: 'windows-1252',
    })
  })

  it('refuse a file in another script until its encoding is named', async () => {
    const { place } = scratchProject(FILES)
    for (const [encoding, hex, text] of [
      ['gbk', 'cafdbeddbfe2', '数据库'],
      ['windows-1251', 'e1e0e7e0', 'база'],
    ]) {
      writeFileSync(join(place.cwd, 'notes.md'), Buffer.from(`2d20${hex}0a`, 'hex'))
      const { code, stderr } = await knos(place, 'facts', 'import', 'notes.md')
      expect(code).not.to.equal(0)
      expect(stderr).to.include('notes.md is not UTF-8 text').and.include('--encoding')
      await knosJson(place, 'facts', 'import', 'notes.md', '--encoding', encoding)
      expect((await knos(place, 'facts', 'export', '--format', 'markdown')).stdout).to.include(`- ${text}\n`)
    }
  })

  it('show a file and a route', async () => {
    const { place } = scratchProject(FILES)
    expect((await knos(place, 'about', 'src/db.ts')).stdout).to.include('Imported by\n  src/queue.ts')
    expect((await knos(place, 'route', 'retry', 'delay')).stdout).to.match(
      /^src\/queue\.ts:\d+\n {2}(defines|mentions) retryDelay/,
    )
  })
})
