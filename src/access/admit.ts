import { KnosError } from '../errors'
import type { Checkout } from '../project/project'
import type { Projects } from '../project/projects'
import { requireRepo } from '../project/require-repo'
import type { Caller } from './caller'
import type { Context } from './context'

type Kind = Caller['kind']

/** A context whose caller an action has let in. Only this has the projects, so by default nobody reaches one. */
export type Admitted<Some extends Kind = Kind> = Context & {
  caller: Extract<Caller, { kind: Some }>
  projects: Projects
}
export type LocalContext = Admitted<'owner' | 'agent'>

/** The person at this machine, and their agents. */
export const LOCAL_CALLERS = ['owner', 'agent'] as const
/** Those, and a teammate, who is answered only from live grants. */
export const READERS = ['owner', 'agent', 'teammate'] as const

/** Throws unless the caller is of one of these kinds. Every action begins with it; `what` ends "…can". */
export function admit<Some extends Kind>(
  context: Context,
  kinds: readonly Some[],
  what: string,
): asserts context is Admitted<Some> {
  const allowed: readonly Kind[] = kinds
  if (allowed.includes(context.caller.kind)) return
  throw allowed.includes('agent')
    ? new KnosError('wrong_caller', `This caller cannot ${what}.`, {
        hint: 'A teammate can only search, read, and ask about or route through what is shared.',
      })
    : new KnosError('owner_only', `Only a person can ${what}.`, { hint: 'Ask them to run it.' })
}

/** Throws unless the caller is the person at this machine. */
export function requireOwner(context: Context, what: string): asserts context is Admitted<'owner'> {
  admit(context, ['owner'], what)
}

/** Returns the checkout that the context stands in, making its project's memory on first use. */
export function checkoutOf({ machine, cwd, projects }: LocalContext): Checkout {
  return projects.checkout(requireRepo(machine, cwd))
}
