import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { ensureWallet } from '../../src/chain/wallet/wallet'
import { knos, knosJson, startKnos } from '../support/cli'
import { startHardhatNode } from '../support/hardhat-node'
import { installUsdc, QUESTION, SHOP_FILES, STARTING_BALANCE, stockBuyer } from '../support/market'
import { scratchProject } from '../support/project'
import { scratchMachine } from '../support/scratch'

describe('knos sell and knos buy', () => {
  const cleanups = []
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup()
  })

  /** Starts `knos sell`, and returns once it has printed `ready`. */
  async function startSelling(place, ready: RegExp, ...args: string[]) {
    const seller = startKnos(place, ['sell', ...args, '--port', '0'])
    const stop = () => {
      seller.child.kill('SIGINT')
      return seller.ended
    }
    cleanups.push(stop)
    await new Promise((resolve, reject) => {
      seller.child.stdout.on('data', () => ready.test(seller.output.stdout) && resolve(undefined))
      seller.ended.then(({ stderr }) => reject(new Error(stderr)))
    })
    return { ...seller.output, stop }
  }

  it('sells an answer to a stock x402 client on a node, and the balances move by the price', async () => {
    const node = await startHardhatNode()
    cleanups.push(node.stop)
    const { balanceOf } = await installUsdc(node)
    const { place, machine } = scratchProject(
      SHOP_FILES,
      scratchMachine({ KNOS_NETWORK: 'base-sepolia', KNOS_RPC_URL: node.url }),
    )
    const settler = ensureWallet(machine, 'settlement').address
    await node.fund(settler)
    const { stdout } = await startSelling(place, /^}$/m, 'docs', '--price', '0.25', '--json')
    const selling = JSON.parse(stdout)
    expect(selling).to.deep.include({
      folders: ['docs'],
      price: '0.25',
      settler,
      files: ['docs/api/limits.md', 'docs/queue.md'],
    })

    const buyer = stockBuyer(selling.url)
    const sold = await buyer.send(await buyer.sign())
    expect(sold.json.answers[0].text).to.include('Postgres')
    const { transaction } = buyer.client.getPaymentSettleResponse(sold.header)
    expect(await balanceOf(buyer.address)).to.equal(STARTING_BALANCE - 250_000n)
    expect(await balanceOf(selling.payTo)).to.equal(STARTING_BALANCE + 250_000n)
    expect((await node.rpc('eth_getTransactionReceipt', transaction)).from).to.equal(settler.toLowerCase())
    expect(selling.payTo).to.equal(ensureWallet(machine).address).and.not.equal(settler)

    const { entries } = await knosJson(place, 'audit')
    expect(entries).to.have.length(1)
    expect(entries[0]).to.include({
      via: 'sale',
      reader: buyer.address,
      question: QUESTION,
      payment: `0.25 USDC in ${transaction}`,
    })
  })

  it('works on the local network with no funds, and the buyer keeps nothing of the exchange', async () => {
    const { place } = scratchProject(SHOP_FILES)
    const seller = await startSelling(place, /knos buy/, 'docs')
    expect(seller.stdout).to.match(/exposes\n +visible +2 files[\s\S]*Selling at/)
    expect(seller.stderr).to.include('rebuild whole files')
    const [url] = /http:\S+/.exec(seller.stdout)

    const { home, env } = scratchMachine()
    const { code, stdout } = await knos({ cwd: home, env }, 'buy', url, QUESTION)
    expect(code).to.equal(0)
    expect(stdout)
      .to.include('docs/queue.md')
      .and.include(`(sold by ${new URL(url).host})`)
      .and.include('Paid 0.01 test USDC')
    const kept = readdirSync(join(home, '.knos')).map((name) =>
      readFileSync(join(home, '.knos', name), 'latin1'),
    )
    expect(kept.join()).to.not.match(/Postgres|where do jobs/)

    const capped = await knos({ cwd: home, env }, 'buy', url, QUESTION, '--max', '0.009')
    expect(capped.code).to.equal(1)
    expect(capped.stderr).to.include('over your cap of 0.009')
    expect((await seller.stop()).code).to.equal(0)
  })

  it('prints a buy line that has every flag a buyer needs', async () => {
    const publicUrl = ['--public-url', 'http://shop.example', '--insecure-http']
    const { stdout } = await startSelling(scratchProject(SHOP_FILES).place, /knos buy/, 'docs', ...publicUrl)
    expect(stdout).to.match(/knos buy http:\/\/shop.example .* --network local --insecure-http\n/)
  })

  it('buys on a chain that is named by its id, with no RPC for it', async () => {
    const { stdout } = await startSelling(scratchProject(SHOP_FILES).place, /knos buy/, 'docs')
    const [url] = /http:\S+/.exec(stdout)
    const { home, env } = scratchMachine()
    const { payment } = await knosJson({ cwd: home, env }, 'buy', url, QUESTION, '--network', '31337')
    expect(payment).to.include({ network: '31337', amount: '0.01' })
  })

  it('lists what a buyer could see with --dry-run, and makes no wallet', async () => {
    const { place, machine } = scratchProject({ ...SHOP_FILES, 'docs/.env': 'A=1\n' })
    const { stdout } = await knos(place, 'sell', 'docs', '--dry-run')
    expect(stdout).to.include('docs/queue.md').and.include('1 file: private').and.not.include('(see --')
    expect(readdirSync(machine.home)).to.not.include('.knos-keys')
  })

  it('says where the ACP credentials go, before it loads the SDK', async () => {
    const { place } = scratchProject(SHOP_FILES)
    const network = ['--network', 'base-sepolia', '--rpc-url', 'http://127.0.0.1:9']
    const { code, stderr } = await knos(place, 'sell', 'docs', '--acp', ...network)
    expect(code).to.equal(1)
    expect(stderr).to.include('.knos-keys/acp.json is missing')
  })
})
