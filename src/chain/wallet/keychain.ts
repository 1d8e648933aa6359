import { spawnSync } from 'node:child_process'
import type { Machine } from '../../machine'
import { findProgram } from '../../programs'

type Command = { args: string[]; input?: string }
type Keychain = {
  program: string
  find(account: string): Command
  add(account: string, secret: string): Command
}

const SERVICE = 'knos'
/** Long enough for a person to answer the system's unlock dialog. */
const TIMEOUT_MS = 30_000

/** The secret always travels on stdin, because any process can read another's arguments. */
const KEYCHAINS: Partial<Record<NodeJS.Platform, Keychain>> = {
  darwin: {
    program: 'security',
    find: (account) => ({ args: ['find-generic-password', '-s', SERVICE, '-a', account, '-w'] }),
    add: (account, secret) => ({
      args: ['-i'],
      input: `add-generic-password -s ${SERVICE} -a ${account} -w ${secret}\n`,
    }),
  },
  linux: {
    program: 'secret-tool',
    find: (account) => ({ args: ['lookup', 'service', SERVICE, 'account', account] }),
    add: (account, secret) => ({
      args: ['store', '--label=knos wallet', 'service', SERVICE, 'account', account],
      input: secret,
    }),
  },
}

/** Returns the secret that the system's keychain holds for an account, if there is one to ask. */
export function findSecret(machine: Machine, account: string): string | undefined {
  return run(machine, (keychain) => keychain.find(account))
}

/** Stores a secret, and returns whether it can be read back: without that it would lock the key away. */
export function addSecret(machine: Machine, account: string, secret: string): boolean {
  run(machine, (keychain) => keychain.add(account, secret))
  return findSecret(machine, account) === secret
}

function run({ env, platform }: Machine, choose: (keychain: Keychain) => Command): string | undefined {
  const keychain = KEYCHAINS[platform]
  if (!keychain || env.KNOS_KEYCHAIN === 'off') return undefined
  const program = findProgram({ env, platform }, keychain.program)
  if (!program) return undefined
  const { args, input } = choose(keychain)
  const { status, stdout } = spawnSync(program, args, {
    env,
    input,
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  })
  return (status === 0 && stdout.trim()) || undefined
}
