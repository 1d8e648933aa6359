import { type Address, getAddress } from 'viem'
import { LIMITS } from '../../limits'
import type { Reply } from '../../reply'
import type { Database } from '../../store/database'
import { SECOND } from '../../text/time'
import { findJob, type Job, saveJob } from '../database'
import type { Offer } from '../offer'
import { formatPrice } from '../price'
import { questionIn } from './question'
import type { AcpAgent, AcpJob, AcpSdk, JobSession } from './sdk'

/** A job that is funded with the price that it was quoted. */
export type FundedJob = Pick<Job, 'folders' | 'price'> & { id: string; buyer: Address; question: string }

export type ProviderOptions = {
  sdk: AcpSdk
  agent: AcpAgent
  market: Database
  wallet: Address
  chainId: number
  offer: Offer
  /** Tells this repo's jobs from another's. */
  repo: string
  now: () => number
  answer: (job: FundedJob) => Promise<Reply>
  onNotice: (notice: string) => void
  /** Returns a failure in words that are safe to log. */
  describe: (error: unknown) => string
}

export type Provider = {
  /** Looks at every known job again. It also runs by itself, because the SDK never repeats an entry. */
  sweep(): Promise<void>
  stop(): Promise<void>
}

const SWEEP_MS = 15 * SECOND
const MAX_FAILURES = 5

/** Starts answering jobs. Each step follows from a job's state, not from an event, so a restart loses none. */
export async function startProvider(options: ProviderOptions): Promise<Provider> {
  const { sdk, agent, market, wallet, chainId, offer, repo, now, answer, onNotice, describe } = options
  const turns = new Map<string, Promise<void>>()
  const failures = new Map<string, number>()
  /** Jobs that are priced, which stay `open` until the marketplace has seen the transaction. */
  const priced = new Set<string>()
  /** Declined jobs whose buyer has been told why, while the rejection has yet to go through. */
  const told = new Set<string>()
  let stopped = false

  async function advance(session: JobSession, key: string): Promise<void> {
    const known = findJob(market, key)
    const needsWork = session.status === 'funded' || (session.status === 'open' && !priced.has(key))
    if (stopped || !needsWork || known?.done || (known && known.repo !== repo)) return
    if (session.chainId !== chainId || (failures.get(key) ?? 0) >= MAX_FAILURES) return
    if (requirementsOf(session).length === 0) return

    const job = await session.fetchJob()
    const terms = known ?? { job: key, repo, folders: offer.folders, price: offer.price, done: false }
    const finish = (): void => saveJob(market, { ...terms, done: true })
    const decline = async (reason: string, detail: string): Promise<void> => {
      // Only the rejection frees the buyer's money, so a message that fails must not hold it up.
      if (!told.has(key))
        await session.sendMessage(detail).then(
          () => told.add(key),
          () => {},
        )
      await session.reject(reason)
      finish()
      told.delete(key)
      onNotice(`Declined ACP job ${session.jobId}. ${detail}`)
    }
    if (getAddress(job.providerAddress) !== wallet || job.expiredAt <= now() / SECOND) return finish()
    if (job.status !== 'OPEN' && job.status !== 'FUNDED') return
    const question = questionOf(session, job)
    if (question === undefined)
      return decline(
        'no usable question',
        `The requirement must be {"query": "<a question of up to ${LIMITS.questionCharacters} characters>"}.`,
      )

    if (session.status === 'open' && job.status === 'OPEN') {
      saveJob(market, terms)
      await session.setBudget(sdk.AssetToken.usdcFromRaw(terms.price, chainId))
      priced.add(key)
    } else if (job.status === 'FUNDED') {
      // A buyer may set the budget too, so being funded does not mean being paid in full.
      if (job.budget.rawAmount < terms.price)
        return decline(
          'underfunded',
          `It is funded with ${formatPrice(job.budget.rawAmount)} USDC, and the price is ${formatPrice(terms.price)}.`,
        )
      const buyer = getAddress(job.clientAddress)
      const reply = await answer({
        id: session.jobId,
        buyer,
        question,
        folders: terms.folders,
        price: job.budget.rawAmount,
      })
      await session.submit(JSON.stringify(reply))
      finish()
    }
  }

  /** Entries for one job can arrive together, so each waits for the one before. */
  function enqueue(session: JobSession): Promise<void> {
    const key = `${session.chainId}:${session.jobId}`
    const turn = (turns.get(key) ?? Promise.resolve())
      .then(() => advance(session, key))
      .catch((error: unknown) => {
        const count = (failures.get(key) ?? 0) + 1
        failures.set(key, count)
        const next = count < MAX_FAILURES ? 'It will be tried again.' : 'Restart to try it again.'
        onNotice(`ACP job ${session.jobId} failed (${describe(error)}). ${next}`)
      })
      .finally(() => turns.get(key) === turn && turns.delete(key))
    turns.set(key, turn)
    return turn
  }

  const sweep = async (): Promise<void> => void (await Promise.all(agent.sessions.map(enqueue)))
  agent.on('entry', enqueue)
  // A start that fails halfway leaves a stream open, which would keep the process alive.
  await agent.start().catch((error: unknown) => agent.stop().then(() => Promise.reject(error)))
  await sweep()
  const timer = setInterval(sweep, SWEEP_MS)
  return {
    sweep,
    async stop(): Promise<void> {
      stopped = true
      clearInterval(timer)
      await Promise.all(turns.values())
      await agent.stop()
    },
  }
}

function requirementsOf({ entries }: JobSession): { from: string; content: string }[] {
  return entries.flatMap((entry) =>
    entry.kind === 'message' && entry.contentType === 'requirement' ? [entry] : [],
  )
}

/** Only the buyer's first requirement counts: one job buys one question. */
function questionOf(session: JobSession, { clientAddress }: AcpJob): string | undefined {
  const first = requirementsOf(session).find(({ from }) => from.toLowerCase() === clientAddress.toLowerCase())
  return first && questionIn(first.content)
}
