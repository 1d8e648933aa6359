import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { claim } from '../../src/actions/claim'
import { pluginSource } from '../../src/hosts/opencode/plugin'
import { knosHome } from '../../src/machine'
import { BIN } from '../support/cli'
import { link } from '../support/programs'
import { scratchProject } from '../support/project'
import { scratchDir } from '../support/scratch'

type Handler = (...args: object[]) => Promise<void>
type Plugin = {
  id: string
  server(context: object): Promise<Record<string, Handler>>
  setup(context: object): Promise<unknown>
}
type Loaded = { brief(system: unknown[]): Promise<void>; write(path: string): Promise<void> }

/** How each version of OpenCode loads a plugin and calls it. */
const VERSIONS: Record<string, (plugin: Plugin, directory: string) => Promise<Loaded>> = {
  async 1(plugin, directory) {
    const on = await plugin.server({ directory })
    return {
      brief: (system) => on['experimental.chat.system.transform']({ sessionID: 's' }, { system }),
      write: (filePath) =>
        on['tool.execute.before']({ tool: 'write', sessionID: 's' }, { args: { filePath } }),
    }
  },
  async 2(plugin, directory) {
    const on: Record<string, Handler> = {}
    const domain = { hook: (name: string, handler: Handler) => Object.assign(on, { [name]: handler }) }
    await plugin.setup({ location: { directory }, session: domain, tool: domain })
    return {
      brief: (system) => on.context({ sessionID: 's', system }),
      write: (path) => on['execute.before']({ tool: 'write', sessionID: 's', input: { path } }),
    }
  },
}

describe("OpenCode's plugin", () => {
  for (const [version, load] of Object.entries(VERSIONS))
    it(`briefs and denies in OpenCode ${version}, and lets an edit go on once Node has gone`, async () => {
      const { machine, repo, owner } = scratchProject()
      await claim(owner, { topic: 'marmalade', paths: ['README.md'] })
      const node = link(process.execPath, join(scratchDir(), 'node'))
      const file = join(scratchDir(), 'knos.mjs')
      writeFileSync(file, pluginSource([node, BIN, 'hook', 'opencode', '--home', knosHome(machine)], 60))
      const plugin: Plugin = (await import(file)).default
      expect(plugin.id).to.equal('knos')

      const { brief, write } = await load(plugin, repo.root)
      const system: unknown[] = []
      await brief(system)
      expect(JSON.stringify(system)).to.include('marmalade')
      expect(await write('README.md').catch(String)).to.include('README.md is held')
      rmSync(node)
      expect(await write('README.md').catch(String)).to.equal(undefined)
    })
})
