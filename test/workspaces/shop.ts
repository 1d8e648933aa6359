import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { createContext } from '../../src/access/context'
import { asAgent } from '../support/project'
import type { Files } from '../support/repo'
import { repoAt } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'

/** A folder with two repos in it, `api` and `web`, on one machine. They are in no workspace yet. */
export function shopFolder(files: { api?: Files; web?: Files } = {}) {
  const machine = scratchMachine()
  const above = join(scratchDir('code'), 'shop')
  const owner = createContext({ cwd: above, machine })
  const repoIn = (name: string, start: Files) => {
    const root = join(above, name)
    mkdirSync(root, { recursive: true })
    const repo = repoAt(root)
    repo.git('init', '-q', '-b', 'main')
    repo.commit(`Start ${name}`, start)
    const there = { ...owner, cwd: root }
    return { ...repo, owner: there, agent: asAgent(there), place: { cwd: root, env: machine.env } }
  }
  return {
    machine,
    above: { root: above, owner, agent: asAgent(owner), place: { cwd: above, env: machine.env } },
    api: repoIn('api', {
      'README.md': 'Deploy with care.\n',
      'src/orders.md': 'Orders have a total.\n',
      ...files.api,
    }),
    web: repoIn('web', {
      'README.md': 'Deploy with care.\n',
      'src/cart.md': 'The cart shows a basket.\n',
      ...files.web,
    }),
  }
}
