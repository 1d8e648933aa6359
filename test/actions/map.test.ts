import { expect } from 'chai'
import { forget } from '../../src/actions/forget'
import { map } from '../../src/actions/map'
import { remember } from '../../src/actions/remember'
import { scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'

describe('map', () => {
  it('gives each file with its imports and privacy, and the current facts that rest on a path', async () => {
    const { owner } = scratchProject({
      '.env': 'MODE=test\n',
      'src/app.ts': "import { a } from './queue'\nimport { b } from './queue'\nimport 'hono'\n",
      'src/queue.ts': 'export const a = 1\n',
    })
    const { id } = await remember(owner, { fact: 'Jobs live in Postgres', kind: 'decision', paths: ['src'] })
    await remember(owner, { fact: 'Releases go out on Tuesdays' })
    await forget(owner, await remember(owner, { fact: 'The app is small', paths: ['src/app.ts'] }))

    expect(await map(owner)).to.eql({
      repo: 'shop',
      files: [
        { path: '.env', imports: [], private: true },
        { path: 'src/app.ts', imports: ['src/queue.ts'], private: false },
        { path: 'src/queue.ts', imports: [], private: false },
      ],
      facts: [{ id, text: 'Jobs live in Postgres', kind: 'decision', paths: ['src'] }],
    })
  })

  it('is not for agents, as it names private files', () =>
    failsWith('owner_only', map(scratchProject().agent)))
})
