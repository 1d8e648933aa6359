import { chmodSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { sellOnAcp } from '../../src/actions/selling/sell-on-acp'
import { audit } from '../../src/actions/sharing/audit'
import { keysHome } from '../../src/machine'
import { loadAcpSdk } from '../../src/market/acp/sdk'
import { acpDouble } from '../support/acp-double'
import { randomAddress } from '../support/chain'
import { QUESTION, SHOP_FILES } from '../support/market'
import { scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchMachine } from '../support/scratch'

const REQUIREMENT = JSON.stringify({ query: QUESTION })

describe('selling on ACP, against a double of the SDK', () => {
  const walletAddress = randomAddress()
  const credentials = { walletAddress, walletId: 'wallet-1', signerPrivateKey: 'the-signer-key' }
  let project: ReturnType<typeof scratchProject>
  let market: ReturnType<typeof acpDouble>
  let running: Awaited<ReturnType<typeof sellOnAcp>> | undefined
  let notices: string[]

  const credentialsPath = () => join(keysHome(project.machine), 'acp.json')
  const writeCredentials = (content: string | Buffer) =>
    writeFileSync(credentialsPath(), content, { mode: 0o600 })
  async function start(options = {}, { owner } = project) {
    const context = { ...owner, onNotice: (notice) => void notices.push(notice) }
    running = await sellOnAcp(context, { folders: ['docs'], sdk: market.sdk, ...options })
    return running
  }
  async function stop() {
    await running?.close()
    running = undefined
  }
  async function pricedJob(requirement = REQUIREMENT) {
    const job = market.openJob()
    await job.require(requirement)
    return job
  }

  beforeEach(() => {
    // The double takes the place of the whole network, so this node is never asked.
    project = scratchProject(
      SHOP_FILES,
      scratchMachine({ KNOS_NETWORK: 'base-sepolia', KNOS_RPC_URL: 'http://127.0.0.1:9' }),
    )
    mkdirSync(keysHome(project.machine))
    writeCredentials(JSON.stringify(credentials))
    market = acpDouble(walletAddress)
    notices = []
  })
  afterEach(stop)

  it('prices a job, waits for its funds, submits the cited answer and records the sale', async () => {
    await start()
    expect(notices.join()).to.include('plain text').and.include('rebuild whole files')
    const job = await pricedJob()
    expect(job.budgets).to.deep.equal([10_000n])
    expect(job.deliverables).to.deep.equal([])

    await job.fund()
    const [{ id, text, source }] = JSON.parse(job.deliverables[0]).answers
    expect(text).to.include('Postgres')
    expect(source.ref).to.match(/^docs\/queue\.md:\d/)
    const { entries } = await audit(project.owner, {})
    expect(entries).to.have.length(1)
    expect(entries[0]).to.include({
      via: 'sale',
      reader: job.client,
      payment: '0.01 USDC in escrow for ACP job 1',
    })
    expect(entries[0].answers).to.include(id)
  })

  it("gives the SDK the wallet, under both of its names, and the network's own servers", async () => {
    await start()
    await stop()
    await start({ network: 'base', rpcUrl: 'http://127.0.0.1:9' })
    const given = market.created.map(({ provider, evmProvider, transport, api }) => {
      expect(evmProvider).to.equal(provider)
      expect(provider.config).to.include(credentials)
      const { chains, serverUrl, privyAppId } = provider.config
      return [
        chains[0].id,
        privyAppId,
        ...new Set([serverUrl, transport.options.serverUrl, api.options.serverUrl]),
      ]
    })
    expect(given).to.deep.equal([
      [84532, 'test app', 'test server'],
      [8453, 'main app', 'main server'],
    ])
  })

  it('answers only from the offered folders, and only the first question of the buyer', async () => {
    await start()
    const job = await pricedJob('zanzibar invoices')
    await job.require(REQUIREMENT)
    await job.fund()
    expect(job.deliverables.map((each) => JSON.parse(each).status)).to.deep.equal(['nothing'])
  })

  it('rejects, once and with the reason, a job that is underfunded or has no question', async () => {
    await start()
    const underfunded = await pricedJob()
    await underfunded.fund(9_999n)
    const vague = await pricedJob('{"topic": "jobs"}')
    await stop()
    await start()
    expect(underfunded.messages).to.deep.equal(['It is funded with 0.009999 USDC, and the price is 0.01.'])
    expect(vague.messages).to.have.length(1)
    expect([underfunded.deliverables, vague.budgets]).to.deep.equal([[], []])
    expect([underfunded.rejections, vague.rejections]).to.deep.equal([
      ['underfunded'],
      ['no usable question'],
    ])
    expect(underfunded.escrow).to.equal(0n)
  })

  it('tries a failed rejection again without repeating its message, and refunds though the chat is down', async () => {
    const { sweep } = await start()
    const flaky = Object.assign(await pricedJob(), { failures: 1 })
    const muted = Object.assign(await pricedJob(), { muted: true })
    await Promise.all([flaky.fund(5n), muted.fund(5n)])
    expect([flaky.escrow, muted.escrow]).to.deep.equal([5n, 0n])
    await sweep()
    expect([flaky.escrow, flaky.messages.length]).to.deep.equal([0n, 1])
  })

  it('does not decline a job that its buyer has ended', async () => {
    await start()
    const job = market.openJob()
    job.withdraw()
    await job.require('{"topic": "jobs"}')
    expect(job.messages).to.deep.equal([])
    expect(notices.join()).not.to.include('ACP job')
  })

  it("leaves alone jobs that have expired, are somebody else's or are on another chain", async () => {
    await start()
    for (const terms of [{ expiredAt: 1n }, { provider: randomAddress() }, { chainId: 8453 }]) {
      const job = market.openJob(terms)
      await job.require(REQUIREMENT)
      await job.fund(10_000n)
      expect([job.budgets, job.deliverables]).to.deep.equal([[], []])
    }
  })

  it('picks up open and funded jobs after a restart, on the terms that they were quoted', async () => {
    await start()
    const quoted = await pricedJob()
    await stop()
    await quoted.fund()
    await quoted.say('Are you there?')
    const unseen = await pricedJob()

    await start({}, scratchProject(SHOP_FILES, project.machine))
    expect(quoted.deliverables, 'from another repo').to.deep.equal([])
    expect(unseen.budgets).to.deep.equal([10_000n])
    await stop()
    await start({ price: '5' })
    expect(quoted.deliverables).to.have.length(1)
  })

  it('prices and submits once, though entries repeat and the marketplace lags across a restart', async () => {
    const { sweep } = await start()
    const job = Object.assign(market.openJob(), { lagging: true })
    await Promise.all([job.require(REQUIREMENT), job.say('Hello'), sweep()])
    await Promise.all([job.fund(), job.fund(), sweep()])
    await stop()
    await start()
    expect([job.budgets.length, job.deliverables.length]).to.deep.equal([1, 1])
  })

  it('tries a failed submission again, five times at most', async () => {
    const { sweep } = await start()
    const [flaky, broken] = [await pricedJob(), await pricedJob()]
    flaky.failures = 1
    broken.failures = 100
    await Promise.all([flaky.fund(), broken.fund()])
    for (let round = 0; round < 7; round++) await sweep()
    expect([flaky.deliverables.length, broken.failures]).to.deep.equal([1, 95])
    expect(notices.at(-1)).to.include('Restart to try it again')
  })

  it("keeps the signer's key out of the notice of a failed job", async () => {
    await start()
    const job = Object.assign(await pricedJob(), { failures: 1, failure: 'Refused the-signer-key' })
    await job.fund()
    expect(notices.at(-1)).to.include('Refused').and.not.include('the-signer-key')
  })

  it('refuses a second provider for the wallet, and a network without the marketplace', async () => {
    await start()
    await failsWith('acp_busy', start())
    await failsWith('bad_network', start({ network: 'local' }))
  })

  it('reads acp.json in any encoding, warns if others can, and never repeats the key', async () => {
    for (const content of ['', '[]', JSON.stringify(credentials).slice(0, -3), 'x'.repeat(70_000)]) {
      writeCredentials(content)
      expect((await failsWith('acp_credentials', start())).message).to.not.include('the-signer-key')
    }
    writeCredentials(
      Buffer.from(
        `\ufeff${JSON.stringify({ ...credentials, walletAddress: ` ${walletAddress} ` }, null, 2).replaceAll('\n', '\r\n')}`,
        'utf16le',
      ),
    )
    chmodSync(credentialsPath(), 0o644)
    market.sdk.AcpAgent.create = () => Promise.reject(new Error('Refused the-signer-key'))
    expect((await failsWith('acp_failed', start())).message)
      .to.include('Refused')
      .and.not.include('the-signer-key')
    expect(notices.join()).to.include('chmod 600')
  })

  it('says how to install the SDK when it is missing', async () => {
    const { message, hint } = await failsWith('acp_sdk_missing', loadAcpSdk('./no-such-sdk.js'))
    expect(message).to.include('is not installed')
    expect(hint).to.include('npm install')
  })
})
