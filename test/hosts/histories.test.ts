import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { HOSTS } from '../../src/hosts/hosts'
import { scratchDir, scratchMachine } from '../support/scratch'
import { type Beat, SESSION_FORMATS } from '../support/sessions'
import { historyReader, readHistory } from './read-history'

describe('every history', () => {
  it('has a writer in the shared suite', () => {
    const readable = HOSTS.filter(({ history }) => history).map(({ id }) => id)
    expect([...new Set(SESSION_FORMATS.map(({ host }) => host))]).to.have.members(readable)
  })

  for (const { name, host, write } of SESSION_FORMATS)
    describe(name, () => {
      const start = (beats: Beat[]) => {
        const machine = scratchMachine()
        const directory = join(scratchDir(), 'my shop.v2')
        mkdirSync(directory)
        return { machine, directory, session: write(machine.home, { directory, beats }) }
      }

      it('finds nothing on a machine without the host', async () => {
        expect((await readHistory(host, scratchMachine())).events).to.eql([])
      })

      it('keeps what was said, with its session, date and directory, and drops everything else', async () => {
        const { machine, directory, session } = start([
          { injected: 'pelican briefing' },
          { person: 'Why <b>Redis</b>? 为什么' },
          { output: 'walrus ledger' },
          { assistant: 'It lost jobs.' },
        ])
        const { turns } = await readHistory(host, machine)
        expect(turns.map(({ speaker, text }) => [speaker, text])).to.eql([
          ['person', 'Why <b>Redis</b>? 为什么'],
          ['assistant', 'It lost jobs.'],
        ])
        for (const turn of turns) {
          expect(turn).to.include({ session: session.id, directory })
          expect(new Date(turn.at).toISOString()).to.match(/^2026-03-01T10:00/)
        }
      })

      it('reports files read and edited as absolute paths, wherever they are', async () => {
        const { machine, directory } = start([
          { person: 'Go' },
          { read: '/etc/app/secrets.json' },
          { edit: 'src/queue.ts' },
          { shell: 'cat .env ~/.netrc | sort > out.txt' },
        ])
        expect((await readHistory(host, machine)).touched).to.eql([
          'read /etc/app/secrets.json',
          `edited ${directory}/src/queue.ts`,
          `read ${directory}/.env`,
          `read ${machine.home}/.netrc`,
          `edited ${directory}/out.txt`,
        ])
      })

      it('goes on from its cursor, which holds none of the text', async () => {
        const { machine, session } = start([
          { person: 'First marmalade' },
          { assistant: 'One' },
          { read: 'a' },
        ])
        const read = await historyReader(host, machine)
        expect(read().cursors.join()).not.to.include('marmalade')
        session.append({ person: 'Second' }, { assistant: 'Two' })
        expect(read().said).to.eql(['person: Second', 'assistant: Two'])
      })

      it('gives a turn the same key however it is reached, and repeated words their own', async () => {
        const { machine, session } = start([{ person: 'yes' }, { assistant: 'Done.' }])
        const read = await historyReader(host, machine)
        const first = read().turns
        session.append({ person: 'yes' }, { assistant: 'Done.' })
        const keys = [...new Set([...first, ...read().turns].map(({ key }) => key))]
        expect(keys).to.have.length(4)
        expect((await readHistory(host, machine)).turns.map(({ key }) => key)).to.eql(keys)
      })

      it('never lets time run backwards', async () => {
        const { machine, session } = start([{ person: 'Now' }])
        const read = await historyReader(host, machine)
        read()
        session.append({ assistant: 'The clock was set back', at: '2026-02-01T00:00:00Z' }, { edit: 'a' })
        expect(read().said).to.include('assistant: The clock was set back')
        const times = (await readHistory(host, machine)).events.map(({ at }) => at)
        expect(times).to.eql(times.toSorted((a, b) => a - b))
      })

      const SAVED_AS: Record<string, (text: string) => Buffer> = {
        'a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
        'UTF-16 LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
        'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
        'Latin-1': (text) => Buffer.from(text, 'latin1'),
        'no last newline': (text) => Buffer.from(text.trimEnd()),
      }
      if (!/editor|OpenCode/.test(name))
        for (const [form, save] of Object.entries(SAVED_AS))
          it(`reads the same from a file saved with ${form}`, async () => {
            const { machine, session } = start([{ person: 'Café crème?' }, { assistant: 'Voilà' }])
            writeFileSync(session.file, save(readFileSync(session.file, 'utf8')))
            const read = await historyReader(host, machine)
            expect(read()).to.deep.include({ said: ['person: Café crème?', 'assistant: Voilà'], skipped: 0 })
            expect(read().events).to.eql([])
          })
    })
})
