import { rpcCall } from './hardhat-node'
import { type Served, startLoopbackServer } from './loopback-server'

export type Call = { method: string; params: string[] }
export type Forward = (call: Call) => Promise<Served>
/** Answers a call itself, or passes it, changed or not, to the node. */
export type Fault = (call: Call, forward: Forward) => Served | Promise<Served>

export const result = (value: unknown): Served => ({ body: { jsonrpc: '2.0', id: 1, result: value } })
export const refusal = (code: number, message: string, status = 200): Served => ({
  status,
  body: { jsonrpc: '2.0', id: 1, error: { code, message } },
})

/** Stands in front of a node as a public RPC would, playing whichever `fault` is set. */
export async function startFaultProxy(nodeUrl: string) {
  const forward: Forward = async (call) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, ...call })
    const response = await fetch(nodeUrl, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    })
    return { body: await response.json() }
  }
  const state = { fault: undefined as Fault | undefined, calls: [] as Call[] }
  const server = await startLoopbackServer((_request, body) => {
    const { method, params = [] } = JSON.parse(body)
    state.calls.push({ method, params })
    return (state.fault ?? forward)({ method, params }, forward)
  })
  return Object.assign(state, server)
}

export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>

/** Plays `fault` for the first `times` calls of one method. */
export function on(method: string, fault: Fault, times = Number.POSITIVE_INFINITY): Fault {
  let left = times
  return (call, forward) => (call.method === method && left-- > 0 ? fault(call, forward) : forward(call))
}

/** Answers each call as a node would that is `behind()` blocks short of the last one mined through it. */
export function lagging(nodeUrl: string, behind: () => number): Fault {
  let newest: Promise<string> | undefined
  return async (call, forward) => {
    const { method, params } = call
    if (['eth_sendRawTransaction', 'evm_mine'].includes(method))
      return forward(call).finally(() => {
        newest = undefined
      })
    newest ??= rpcCall(nodeUrl, 'eth_blockNumber')
    const head = Math.max(Number(await newest) - behind(), 0)
    const tag = `0x${head.toString(16)}`
    if (method === 'eth_blockNumber') return result(tag)
    if (method === 'eth_getTransactionReceipt') {
      const receipt = await rpcCall(nodeUrl, method, ...params)
      return result(receipt && Number(receipt.blockNumber) <= head ? receipt : null)
    }
    const at = method === 'eth_getBlockByNumber' ? 0 : 1
    if (!/^eth_(call|estimateGas|getBalance|getCode|getTransactionCount|getBlockByNumber)$/.test(method))
      return forward(call)
    if (Number(params[at]) > head) return at === 0 ? result(null) : refusal(-32000, 'header not found')
    return forward(
      params[at]?.startsWith('0x') ? call : { method, params: Object.assign([...params], { [at]: tag }) },
    )
  }
}
