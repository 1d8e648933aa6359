import type { Readable, Writable } from 'node:stream'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js'
import { parseJson } from '../text/parse-json'
import { errorReply, isRequest, readMessage } from './read-message'

/** Far above any call that a tool would take. The rest of a longer line is dropped, so it fails to parse. */
const MAX_LINE_CHARACTERS = 32 * 2 ** 20

/** Returns MCP's stdio transport, a message to a line. Unlike the SDK's, it answers requests that it cannot read. */
export function lineTransport(input: Readable, output: Writable): Transport {
  const send = (message: object): Promise<void> =>
    new Promise((sent) => output.write(`${JSON.stringify(message)}\n`, () => sent()))

  function receive(line: string): void {
    if (line === '') return
    const sent = parseJson(line)
    if (sent === undefined) return void send(errorReply(null, ErrorCode.ParseError, 'That line is not JSON.'))
    if (Array.isArray(sent)) {
      const refusals = sent
        .filter(isRequest)
        .map(({ id }) => errorReply(id, ErrorCode.InvalidRequest, 'Send one message to a line.'))
      if (refusals.length > 0) void send(refusals)
      return
    }
    const { message, refusal } = readMessage(sent)
    if (message) transport.onmessage?.(message)
    if (refusal) void send(refusal)
  }

  const transport: Transport = {
    send,
    start: async () => eachLine(input, receive),
    async close(): Promise<void> {
      input.destroy()
      transport.onclose?.()
    },
  }
  return transport
}

/** Not `readline`, which in newer Nodes also ends a line at U+2028, and JSON may hold that in a string. */
function eachLine(input: Readable, onLine: (line: string) => void): void {
  let line = ''
  const endLine = (): void => {
    onLine(line.trim())
    line = ''
  }
  input.setEncoding('utf8').on('data', (chunk: string) => {
    for (const [at, part] of chunk.split('\n').entries()) {
      if (at > 0) endLine()
      if (line.length < MAX_LINE_CHARACTERS) line += part
    }
  })
  // A pipe that breaks means that the host has gone.
  input.on('end', endLine).on('error', () => {})
}
