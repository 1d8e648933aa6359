import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'

/** What the model does next: call a tool, or say its last words. */
export type Move = { tool: string; input: object | string; namespace?: string } | { say: string }

/** A script yields each move, and is sent the request in which the client reports back. */
export type Script = (firstRequest: string) => AsyncGenerator<Move, void, string>

const USAGE = { input_tokens: 1, output_tokens: 1, total_tokens: 2 }

function anthropicEvents(move: Move, id: string) {
  const [block, delta] =
    'say' in move
      ? [
          { type: 'text', text: '' },
          { type: 'text_delta', text: move.say },
        ]
      : [
          { type: 'tool_use', id: `toolu_${id}`, name: move.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(move.input) },
        ]
  return [
    {
      type: 'message_start',
      message: { id, type: 'message', role: 'assistant', model: 'scripted', content: [], usage: USAGE },
    },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'say' in move ? 'end_turn' : 'tool_use' }, usage: USAGE },
    { type: 'message_stop' },
  ]
}

function openAiEvents(move: Move, id: string) {
  const item = () => {
    if ('say' in move)
      return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: move.say }] }
    const { tool: name, input, namespace } = move
    if (typeof input === 'string') return { type: 'custom_tool_call', call_id: id, name, input }
    return { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) }
  }
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item: item() },
    { type: 'response.completed', response: { id, usage: USAGE } },
  ]
}

function geminiEvents(move: Move) {
  const part = 'say' in move ? { text: move.say } : { functionCall: { name: move.tool, args: move.input } }
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }]
}

const DIALECTS = [
  [/\/messages(\?|$)/, anthropicEvents],
  [/\/responses$/, openAiEvents],
  [/:streamGenerateContent/, geminiEvents],
] as const

/** Starts a loopback endpoint that answers each request with a move, in whichever API it is asked. */
export async function serveModel(nextMove: (request: string, headers: IncomingHttpHeaders) => Promise<Move>) {
  let replies = 0
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString()
    const events = DIALECTS.find(([path]) => path.test(request.url ?? ''))?.[1]
    if (!events) return void response.writeHead(404).end('{}')
    const move = await nextMove(body, request.headers)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of events(move, `reply${Date.now()}${replies++}`))
      response.write(`${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    response.end()
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  }
}

/** Starts an endpoint that plays a script in place of a model. */
export async function startModel(script: Script) {
  let playing: ReturnType<Script> | undefined
  let failure: unknown
  let finished = false
  const nextMove = async (request: string): Promise<Move> => {
    // Requests without tools are the client's own errands, such as naming the session.
    if (!/"(input_schema|functionDeclarations)"|"type":"function"/.test(request)) return { say: 'Errand' }
    playing ??= script(request)
    try {
      const { value = { say: 'Nothing more.' } } = (await playing.next(request)) as { value?: Move }
      finished ||= 'say' in value
      return value
    } catch (error) {
      failure = error
      return { say: 'The script failed.' }
    }
  }
  const { url, close } = await serveModel(nextMove)
  return {
    url,
    /** Stops the endpoint, and throws if the script failed or was not played to its end. */
    stop(clientOutput: string) {
      close()
      if (failure) throw failure
      if (!finished) throw new Error(`The client stopped before the script did:\n${clientOutput}`)
    },
  }
}
