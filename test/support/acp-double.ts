import { randomAddress } from './chain'

const STATUS = {
  'job.created': 'open',
  'budget.set': 'budget_set',
  'job.funded': 'funded',
  'job.submitted': 'submitted',
  'job.rejected': 'rejected',
}
/** The system entries that the SDK passes to a provider's handler. */
const FOR_PROVIDER = ['job.created', 'job.funded']

/**
 * A double of @virtuals-protocol/acp-node-v2 and the marketplace behind it, after the SDK's README and the
 * source of 0.1.7. Jobs outlive agents; a new agent is handed only each active job's last entry.
 */
export function acpDouble(wallet: string) {
  const jobs = []
  const created = []
  let handler: ((session, entry) => Promise<void>) | undefined

  const fire = (session, entry) => {
    const responds =
      entry.kind === 'message' ? entry.from !== wallet : FOR_PROVIDER.includes(entry.event.type)
    return responds ? handler?.(session, entry) : undefined
  }

  function openJob({
    chainId = 84532,
    provider = wallet,
    expiredAt = BigInt(Math.floor(Date.now() / 1000) + 3600),
  } = {}) {
    const client = randomAddress()
    const state = { status: 'OPEN', budget: 0n }
    const post = async (entry) => {
      session.entries.push(entry)
      await fire(session, entry)
    }
    const event = (type: string) => post({ kind: 'system', event: { type } })
    const job = {
      client,
      budgets: [] as bigint[],
      deliverables: [] as string[],
      messages: [] as string[],
      rejections: [] as string[],
      /** What the escrow holds of the buyer's. */
      escrow: 0n,
      /** Whether the provider's messages fail. */
      muted: false,
      /** How many of the next submissions and rejections fail. */
      failures: 0,
      failure: 'The upload failed.',
      /** Whether the marketplace has yet to notice the provider's transactions. */
      lagging: false,
      require: (content: string, from: string = client) =>
        post({ kind: 'message', from, contentType: 'requirement', content }),
      say: (content: string) => post({ kind: 'message', from: client, contentType: 'text', content }),
      fund(amount = state.budget) {
        Object.assign(state, { status: 'FUNDED', budget: amount })
        job.escrow = amount
        return event('job.funded')
      },
      /** The buyer ends the job on the chain, and the marketplace has yet to notice. */
      withdraw() {
        state.status = 'REJECTED'
      },
    }
    const session = {
      jobId: String(jobs.length + 1),
      chainId,
      entries: [{ kind: 'system', event: { type: 'job.created' } }] as {
        kind: string
        event?: { type: string }
      }[],
      get status() {
        return STATUS[this.entries.findLast(({ kind }) => kind === 'system').event.type]
      },
      fetchJob: async () => ({
        clientAddress: client.toLowerCase(),
        providerAddress: provider.toLowerCase(),
        budget: { rawAmount: state.budget },
        status: state.status,
        expiredAt,
      }),
      async setBudget({ rawAmount }) {
        job.budgets.push(rawAmount)
        state.budget = rawAmount
        if (!job.lagging) await event('budget.set')
      },
      async submit(deliverable: string) {
        if (job.failures-- > 0) throw new Error(job.failure)
        job.deliverables.push(deliverable)
        if (job.lagging) return
        state.status = 'SUBMITTED'
        await event('job.submitted')
      },
      async reject(reason: string) {
        if (job.failures-- > 0) throw new Error(job.failure)
        if (!['OPEN', 'FUNDED'].includes(state.status)) throw new Error('WrongStatus()')
        job.rejections.push(reason)
        job.escrow = 0n
        state.status = 'REJECTED'
        if (!job.lagging) await event('job.rejected')
      },
      async sendMessage(content: string) {
        if (job.muted) throw new Error('The chat is down.')
        job.messages.push(content)
        await post({ kind: 'message', from: wallet, contentType: 'text', content })
      },
    }
    jobs.push(session)
    return job
  }

  class HttpClient {
    constructor(readonly options: { serverUrl: string }) {}
  }
  const sdk = {
    ACP_SERVER_URL: 'main server',
    ACP_TESTNET_SERVER_URL: 'test server',
    PRIVY_APP_ID: 'main app',
    TESTNET_PRIVY_APP_ID: 'test app',
    SseTransport: HttpClient,
    AcpApiClient: HttpClient,
    AssetToken: { usdcFromRaw: (rawAmount: bigint) => ({ rawAmount }) },
    PrivyAlchemyEvmProviderAdapter: { create: async (config) => ({ config }) },
    AcpAgent: {
      async create(input) {
        created.push(input)
        let registered: typeof handler
        return {
          sessions: jobs,
          on(_event, listener) {
            registered = listener
          },
          async start() {
            handler = registered
            for (const session of jobs) void fire(session, session.entries.at(-1))
          },
          async stop() {
            handler = undefined
          },
        }
      },
    },
  }
  return { sdk, openJob, created }
}
