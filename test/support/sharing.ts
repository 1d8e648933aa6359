import { type Context, createContext } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { ensureWallet } from '../../src/chain/wallet/wallet'
import { type Place, startKnos } from './cli'
import { scratchProject } from './project'
import { scratchDir, scratchMachine } from './scratch'

/** A repo in which every folder has something to say about the same word, "ledger". */
export function ledgerProject(env: Record<string, string> = {}) {
  const files = {
    'README.md': 'The ledger is explained nowhere.\n',
    'src/billing.md': 'The ledger rounds half up.\n',
    'src/api/routes.md': 'The ledger has one route.\n',
    'src/.env': 'LEDGER=ledger\n',
    'src-old/billing.md': 'The ledger used to round down.\n',
    'docs/guide.md': 'The ledger is closed monthly.\n',
  }
  return scratchProject(files, scratchMachine(env))
}

/** Somebody on another machine, with a wallet and no repo. */
export function scratchTeammate(env: Record<string, string> = {}) {
  const machine = scratchMachine(env)
  const cwd = scratchDir('elsewhere')
  const { address } = ensureWallet(machine)
  return { machine, address, context: createContext({ cwd, machine }), place: { cwd, env: machine.env } }
}

/** The files that a question about the ledger finds by some route, or the status if it finds none. */
export async function ledgerFiles(context: Context, route: { onBehalfOf?: string; from?: string }) {
  const { status, answers } = await ask(context, { question: 'ledger', limit: 20, ...route })
  return status === 'answered' ? answers.flatMap(({ paths }) => paths).sort() : status
}

export const SRC_FILES = ['src/api/routes.md', 'src/billing.md']

/** Starts `knos serve` as its own process, on a free port. */
export async function startServe(place: Place, ...flags: string[]) {
  const { child, output, ended } = startKnos(place, ['serve', '--port', '0', '--json', ...flags])
  await new Promise((ready, failed) => {
    child.stdout.on('data', () => output.stdout.endsWith('\n}\n') && ready(undefined))
    ended.then(({ stderr }) => failed(new Error(stderr)))
  })
  const stop = () => {
    child.kill()
    return ended
  }
  return {
    ...(JSON.parse(output.stdout) as { url: string; owner: string; join: string }),
    pid: child.pid as number,
    stop,
  }
}
