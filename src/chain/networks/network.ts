export type RpcCall = { method: string; params?: unknown }

/** A chain that speaks Ethereum's JSON-RPC. Everything above this interface is the same for all of them. */
export type Network = {
  /** Tells this chain from others, so that what knos noted of one is never applied to another. */
  key: string
  /** Whether every node is on this machine. */
  loopback: boolean
  /** Returns the result. Throws `NodeRefusal` for the node's own "no", and `KnosError` if none answers. */
  request(call: RpcCall): Promise<unknown>
  /** Prefers another node from now on, if there is one, because this one is behind. */
  rotate(): void
  close(): void
}

/** An error that a node returned on purpose, such as a revert. Asking again would get the same one. */
export class NodeRefusal extends Error {
  override readonly name: string = 'NodeRefusal'
  readonly code: number
  readonly data: unknown

  constructor({ code, message, data }: { code: number; message: string; data?: unknown }) {
    super(message)
    this.code = code
    this.data = data
  }
}
