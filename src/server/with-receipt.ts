import { type Context, requireOwner, SERVER_LOOK_EVERY_MS, type Teammate } from '../access/context'
import type { NetworkChoice, NetworkFlags } from '../chain/network-choice'
import { knosHome } from '../machine'
import { withEveryRepo } from '../project/every-project'
import { createDoorkeeper, type Doorkeeper } from '../remote/authenticators/siwe/authenticator'
import { digestOf, type Receipt, signReceipt } from '../remote/receipt'
import { keptNetwork, networkFor } from '../sharing/kept-network'
import { signerOf } from '../sharing/own-wallet'
import { listShares } from '../store/access/shares'
import { SECOND } from '../text/time'

/** The owner's side of `serve`: all that needs their key. */
export type Door = {
  owner: Teammate['owner']
  /** Returns how many repos have a share from this wallet. */
  countRepos(): Promise<number>
  /** Returns the sign-in desk of a server that is dialled at these origins. */
  keeperAt(origins: readonly string[]): Doorkeeper
  /** Runs a teammate's call, and returns its result with a signed receipt. */
  receipted<Result extends { data: object }>(
    teammate: Teammate,
    request: { tool: string; input: object },
    call: (context: Context) => Promise<Result>,
  ): Promise<Result>
}

/** Unlocks the wallet, and returns the means to answer teammates as its owner. */
export function openDoor(context: Context, flags: NetworkFlags = {}): Door {
  requireOwner(context, 'serve')
  const { machine } = context
  const usual = networkFor(machine, undefined, flags)
  const account = signerOf(context)
  const owner = account.address

  // Asked each time, so that a share made while the server runs needs no restart.
  const networksInUse = (): Promise<NetworkChoice[]> =>
    withEveryRepo(machine, (repos) =>
      repos
        .filter(({ access }) => listShares(access, { owner }).some(({ state }) => state === 'active'))
        .flatMap((repo) => (keptNetwork(repo) ? [networkFor(machine, repo)] : [])),
    )

  return {
    owner,
    countRepos: async () => (await networksInUse()).length,
    keeperAt: (origins) =>
      createDoorkeeper({
        machine,
        origins,
        owner: account,
        networks: async () => {
          const [first = usual, ...others] = await networksInUse()
          return [first, ...others]
        },
      }),
    receipted: async (teammate, request, call) => {
      const entries: Receipt['entries'] = []
      let blockNumber = 0
      const onJournalled: Teammate['onJournalled'] = (entry) => {
        entries.push(entry.hash)
        blockNumber = Math.max(blockNumber, entry.blockNumber ?? 0)
      }
      const result = await call({
        ...context,
        // No repo is here, so a relative path can only mean one from the top of a shared repo.
        cwd: knosHome(machine),
        caller: { ...teammate, onJournalled },
        lookEvery: SERVER_LOOK_EVERY_MS,
        onProgress: () => {},
      })
      const receipt = await signReceipt(account, {
        reader: teammate.address,
        entries,
        blockNumber,
        request: digestOf(request),
        reply: digestOf(result.data),
        at: Math.floor(machine.now() / SECOND),
      })
      return { ...result, data: { ...result.data, receipt } }
    },
  }
}
