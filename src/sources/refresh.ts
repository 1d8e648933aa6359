import { readdirSync } from 'node:fs'
import type { LocalContext } from '../access/admit'
import { admit, checkoutOf, READERS } from '../access/admit'
import type { Context } from '../access/context'
import { currentRules } from '../access/sorting'
import { isDiskRefusal, KnosError, toKnosError } from '../errors'
import { takeNotices } from '../project/notices'
import { checkoutOfClone } from '../project/other-clones'
import type { Checkout } from '../project/project'
import { requireRepo } from '../project/require-repo'
import type { FolderGrant } from '../store/memory/scope'
import { describePassages, lostPassages } from '../store/memory/snapshot'
import type { Store } from '../store/memory/store'
import { leftToJudge, setLeftToJudge } from '../store/memory/unjudged'
import { ensureIndexed } from '../store/memory/word-index'
import { branchSource, catchUp, LOCAL_SOURCES, pastSource, wasRead } from './catch-up'
import { readsSessions } from './sessions/source'
import type { Source } from './source'

/** How long a question may spend catching up, once the repo has been read. */
const BUDGET_MS = 1500

const lastLook = new WeakMap<Checkout, { at: number; current: boolean }>()
const reading = new WeakMap<Store, Promise<unknown>>()

/** Returns the checkout to read from. Throws, and makes nothing, for a repo that has nothing in it. */
export async function checkoutToRead({ machine, cwd, projects }: LocalContext): Promise<Checkout> {
  const repo = requireRepo(machine, cwd)
  if (!projects.has(repo) && readdirSync(repo.root).length <= 1) {
    const { listTips } = await import('../repo/branches')
    if ((await listTips(repo)).length === 0)
      throw new KnosError('empty_repo', `${repo.name} has no commits or files yet.`, {
        hint: 'Add a file or make a commit, then try again.',
      })
  }
  return projects.checkout(repo)
}

/** Returns the checkout that the context stands in, fit to answer an agent from though not caught up. */
export async function judgedCheckout(context: LocalContext): Promise<Checkout> {
  const checkout = checkoutOf(context)
  await ensureJudged(context, checkout)
  return checkout
}

/** Judges by today's rules what an earlier knos stored, however long that takes. If stopped, it goes on next time. */
export async function ensureJudged(context: Context, checkout: Checkout): Promise<void> {
  admit(context, READERS, 'read')
  const { store } = checkout
  for (const each of [context.projects.existingPersonal(), store])
    if (each && leftToJudge(each) === 'text') {
      ensureIndexed(each)
      await (await import('./scan-again')).scanAgain(each, currentRules(checkout))
      setLeftToJudge(each, each === store ? 'histories' : null)
    }
  if (!leftToJudge(store)) return
  if (readsSessions(checkout)) await readSources(context, checkout, LOCAL_SOURCES)
  setLeftToJudge(store, null)
}

/** Catches up with the repo, unless the context looked lately. Returns whether the memory is now current. */
export async function refresh(
  context: Context,
  checkout: Checkout,
  read: typeof readSources = readIfRoom,
): Promise<boolean> {
  await ensureJudged(context, checkout)
  const now = context.machine.now()
  const last = lastLook.get(checkout)
  if (last?.current && now - last.at < context.lookEvery) return true
  // An agent's server must answer within its host's time limit. A person, or a teammate's read, can wait.
  const mayHandOver = context.caller.kind === 'agent' && context.lookEvery > 0 && read === readIfRoom
  const handOver = (): Promise<typeof import('./read-on')> => import('./read-on')
  if (
    mayHandOver &&
    (!wasRead(checkout) || last?.current === false) &&
    (await (await handOver()).isReadElsewhere(checkout))
  ) {
    lastLook.set(checkout, { at: now, current: false })
    return false
  }
  const current = wasRead(checkout)
    ? await read(context, checkout, LOCAL_SOURCES, BUDGET_MS)
    : await readSources(context, checkout, LOCAL_SOURCES)
  if (mayHandOver && !current) (await handOver()).readOn(checkout)
  lastLook.set(checkout, { at: now, current })
  if (context.caller.kind === 'owner') for (const notice of takeNotices(checkout)) context.onNotice(notice)
  return current
}

/** Reads sources, but takes a disk that refuses the writes for being behind: what is stored can still answer. */
export async function readIfRoom(
  context: Context,
  checkout: Checkout,
  sources: readonly Source[],
  budget: number = wasRead(checkout) ? Infinity : BUDGET_MS,
): Promise<boolean> {
  try {
    return await readSources(context, checkout, sources, budget)
  } catch (error) {
    if (!isDiskRefusal(error)) throw error
    const { message, hint } = toKnosError(error)
    context.onNotice(`${message} Nothing new was read. ${hint}`)
    return false
  }
}

/** Reads the branches behind these grants to their end, each in its own clone: a teammate must not get what has left them. */
export async function refreshBranches(
  context: Context,
  checkout: Checkout,
  grants: readonly Pick<FolderGrant, 'clone' | 'branch' | 'formerly'>[],
): Promise<void> {
  for (const { clone, branch, formerly = [] } of grants) {
    // A share whose clone is gone is suspended.
    const home = checkoutOfClone(checkout, clone)
    const past = formerly.map(({ commit }) => pastSource(branch, commit))
    if (home) await readSources(context, home, [branchSource(branch), ...past])
  }
}

/** Reads sources within a time budget, after any read that this process already has under way. */
export function readSources(
  { onProgress, onNotice }: Context,
  checkout: Checkout,
  sources: readonly Source[],
  budget: number = Infinity,
): Promise<boolean> {
  const read = (): Promise<boolean> => {
    const lost =
      sources === LOCAL_SOURCES && !wasRead(checkout) && describePassages(lostPassages(checkout.store))
    if (lost)
      onNotice(
        `This memory is new, and lacks ${lost} of the last. \`knos doctor --restore\` brings that back.`,
      )
    const deadline = performance.now() + budget
    const outOfTime = (): boolean => performance.now() > deadline
    return catchUp(checkout, sources, { onProgress, outOfTime, thorough: budget === Infinity })
  }
  const turn = (reading.get(checkout.store) ?? Promise.resolve()).then(read, read)
  reading.set(checkout.store, turn)
  return turn
}
