import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js'
import { isObject, type Json } from '../hosts/json'
import { parseJson } from '../text/parse-json'

export type ErrorReply = { jsonrpc: '2.0'; id: unknown; error: { code: number; message: string } }

/** A message that the server can take, or the reply to one that it cannot. Neither, if no reply is owed. */
export type Incoming = { message?: JSONRPCMessage; refusal?: ErrorReply }

/** Checks what a client sent. The SDK drops a malformed request in silence, and its client waits for ever. */
export function readMessage(sent: unknown): Incoming {
  if (!isObject(sent))
    return { refusal: errorReply(null, ErrorCode.InvalidRequest, 'Send a JSON-RPC object.') }
  const { data, error } = JSONRPCMessageSchema.safeParse(withPlainParams(sent))
  if (!error) return { message: data }
  const wanted =
    'A request has jsonrpc "2.0", a string or integer id, a method, any params as an object, and no more.'
  return isRequest(sent) ? { refusal: errorReply(sent.id, ErrorCode.InvalidRequest, wanted) } : {}
}

/** Returns whether the sender waits for a reply. A notification has no id, and a reply is never answered. */
export function isRequest(sent: unknown): sent is { id: unknown } {
  return isObject(sent) && 'id' in sent && ('method' in sent || !('result' in sent || 'error' in sent))
}

export function errorReply(id: unknown, code: ErrorCode, message: string): ErrorReply {
  return { jsonrpc: '2.0', id, error: { code, message } }
}

/** Clients write "none" as null or [], and some leave the model's arguments as the JSON text that it wrote. */
function withPlainParams({ params, ...message }: Json): Json {
  if (params === undefined || params === null || (Array.isArray(params) && params.length === 0))
    return message
  if (!isObject(params)) return { ...message, params }
  const plain = Object.fromEntries(Object.entries(params).filter(([, value]) => value !== null))
  if (typeof plain.arguments === 'string')
    plain.arguments = parseJson(plain.arguments || '{}') ?? plain.arguments
  return { ...message, params: plain }
}
