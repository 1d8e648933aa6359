import { createWriteStream, existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import type { Context } from '../access/context'
import { openLocalChain } from '../chain/networks/local/database'
import { errorCode, isDiskRefusal, KnosError } from '../errors'
import { HUB_FORMAT } from '../hub/hub'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import { openMarket } from '../market/database'
import { listMemberships } from '../project/workspaces'
import { listPeers } from '../sharing/machine-database'
import { everyTeam } from '../sharing/teams/team-records'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { closing, readyCopy } from '../store/copy'
import { openDatabase } from '../store/database'
import { openSliceStore } from '../store/memory/slice-store'
import { ensureIndexed } from '../store/memory/word-index'
import { readArchive, strayEntry } from './archive'
import type { Kind } from './contents'
import { filesOf, kindOf } from './contents'
import type { Keys } from './keys'
import { KEYS_ENTRY, parseKeys } from './keys'
import type { BackupManifest } from './manifest'
import { backupTooNew, MANIFEST_ENTRY, parseManifest } from './manifest'
import { machineAt, openStagedStore } from './staged'

/** A backup that is whole, and whose databases are in `folder`, in today's formats. */
export type Unpacked = { folder: string; manifest: BackupManifest; keys: Keys | undefined }

const LONGEST_TEXT_BYTES = 1_000_000

/** Unpacks a backup into an empty folder. It throws for any that this knos could not restore in full. */
export async function unpackBackup(
  { machine, onProgress }: Context,
  { file, passphrase }: { file: string; passphrase: string },
  folder: string,
): Promise<Unpacked> {
  let manifest: BackupManifest | undefined
  let keys: Keys | undefined
  let done = 0
  await readArchive(file, passphrase, async (name, content) => {
    if (!manifest) {
      if (name !== MANIFEST_ENTRY) throw strayEntry(name)
      manifest = parseManifest(await textOf(name, content))
    } else if (name === KEYS_ENTRY) keys = parseKeys(await textOf(name, content))
    else {
      // Only known names are taken, so none can lead out of the folder.
      const path = join(folder, name)
      if (!kindOf(name) || existsSync(path)) throw strayEntry(name)
      onProgress({ stage: 'databases', done: done++ })
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      await pipeline(content, createWriteStream(path, { mode: 0o600, flags: 'wx' }))
    }
  })
  if (!manifest) throw strayEntry('')
  for (const name of filesOf(folder)) checkDatabase(machineAt(machine, folder), name)
  return { folder, manifest, keys }
}

/** Each opens a database, which migrates it or refuses it. */
const OPEN: Record<Kind, (path: string, staged: Machine) => unknown> = {
  facts: (path) => closing(openStagedStore(path), ensureIndexed),
  memory: (path) => {
    if (!existsSync(join(dirname(path), 'access.db'))) throw new RangeError('it has no rules beside it')
    closing(openStagedStore(path), ensureIndexed)
  },
  access: (path) => openDatabase(path, ACCESS_FORMAT).close(),
  slice: (path) => openSliceStore(path).close(),
  hub: (path) => openDatabase(path, HUB_FORMAT).close(),
  sharing: (_, staged) => listPeers(staged),
  workspaces: (_, staged) => listMemberships(staged),
  teams: (_, staged) => everyTeam(staged),
  market: (_, staged) => openMarket(staged).close(),
  chain: (path) => openLocalChain(path).close(),
}

function checkDatabase(staged: Machine, name: string): void {
  const path = join(knosHome(staged), name)
  try {
    readyCopy(path)
    OPEN[kindOf(name) as Kind](path, staged)
  } catch (cause) {
    if (errorCode(cause) === 'store_too_new') throw backupTooNew(cause)
    if (isDiskRefusal(cause)) throw cause
    throw new KnosError('bad_backup', `${name} in that backup is damaged. Nothing was changed.`, {
      hint: 'Use another backup.',
      cause,
    })
  }
}

async function textOf(name: string, content: AsyncIterable<Uint8Array>): Promise<string> {
  let bytes = Buffer.alloc(0)
  for await (const chunk of content) {
    bytes = Buffer.concat([bytes, chunk])
    if (bytes.length > LONGEST_TEXT_BYTES) throw strayEntry(name)
  }
  return bytes.toString()
}
