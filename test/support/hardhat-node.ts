import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { cleanEnv, scratchDir } from './scratch'

/** Makes one JSON-RPC call, and throws the node's error. */
export async function rpcCall(url: string, method: string, ...params: unknown[]) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })
  const response = await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
  const { result, error } = await response.json()
  if (error) throw new Error(`${method}: ${error.message}`)
  return result
}

/** Starts `hardhat node` with Base Sepolia's chain id, on a free loopback port. */
export async function startHardhatNode() {
  const args = [
    '--config',
    join(__dirname, 'hardhat-node.config.js'),
    'node',
    '--hostname',
    '127.0.0.1',
    '--port',
    '0',
  ]
  const child = spawn(process.execPath, [require.resolve('hardhat/internal/cli/cli.js'), ...args], {
    cwd: join(__dirname, '../..'),
    env: cleanEnv(scratchDir('hardhat'), { CI: 'true' }),
  })
  const url = await new Promise<string>((resolve, reject) => {
    let output = ''
    const collect = (chunk: Buffer) => {
      output = (output + chunk).slice(-20_000)
      const started = /server at (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)
      if (started?.[1]) resolve(started[1])
    }
    child.stdout.on('data', collect)
    child.stderr.on('data', collect)
    child.on('exit', () => reject(new Error(`hardhat node exited: ${output}`)))
  })
  const rpc = (method: string, ...params: unknown[]) => rpcCall(url, method, ...params)
  await rpc('hardhat_setLoggingEnabled', false)

  /** Gives an address 10 ETH. */
  const fund = async (address: string) => {
    await rpc('hardhat_setBalance', address, '0x8ac7230489e80000')
    await rpc('evm_mine')
  }
  /** A new funded key, to pass as `KNOS_PRIVATE_KEY`. */
  const fundedWallet = async () => {
    const key = generatePrivateKey()
    const account = privateKeyToAccount(key)
    await fund(account.address)
    return { key, account, address: account.address }
  }
  return { url, rpc, fund, fundedWallet, stop: () => void child.kill() }
}

export type HardhatNode = Awaited<ReturnType<typeof startHardhatNode>>
