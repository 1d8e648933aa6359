import type Sqlite from 'better-sqlite3'
import { KnosError, messageOf } from '../errors'

export type Connection = Sqlite.Database
export type Statement = Sqlite.Statement

/**
 * better-sqlite3 13 comes built, and one build fits every Node with Node-API 10: 22.14, 23.6 and later.
 * It crashes the others, which get version 12. That is built when installed, for one major version of Node.
 */
const IS_PREBUILT = Number(process.versions.napi) >= 10

let driver: typeof Sqlite | undefined

/** Returns a bare connection, through the version of better-sqlite3 that fits the running Node. */
export function openSqlite(path: string, options?: Sqlite.Options): Connection {
  driver ??= loadDriver()
  return new driver(path, options)
}

function loadDriver(): typeof Sqlite {
  try {
    // Inside a `try`, the bundler also lets version 12 be absent, as it is where it could not be built.
    const Driver: typeof Sqlite = IS_PREBUILT ? require('better-sqlite3-13') : require('better-sqlite3')
    // The addon loads with the first connection. Here, its failure cannot be taken for a damaged file.
    new Driver(':memory:').close()
    return Driver
  } catch (cause) {
    const { version, platform, arch } = process
    const message = `SQLite cannot load on Node ${version} (${platform}-${arch}): ${reasonFor(cause)}.`
    const hint = IS_PREBUILT
      ? 'Install knos again. If that does not help, build the addon as docs/install.md describes.'
      : 'Switch to the latest Node 22 or later, or install knos again under this Node without --ignore-scripts.'
    throw new KnosError('sqlite_unavailable', message, { hint, cause })
  }
}

function reasonFor(error: unknown): string {
  const detail = messageOf(error)
  if (detail.includes('NODE_MODULE_VERSION')) return 'its addon was built for another version of Node'
  if (!/^(Cannot find module|Could not locate the bindings)/.test(detail))
    return `the system refused its addon (${detail.split('\n')[0]})`
  return IS_PREBUILT
    ? 'its addon is missing, or none is made for this system'
    : 'its addon was not built, because the install script was skipped or failed'
}
