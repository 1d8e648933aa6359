import { readFileSync, statSync } from 'node:fs'
import { decodeBytes } from '../../text/decode'
import type { Json } from '../json'
import { parseObject } from '../json'

const MOST_BYTES = 48 * 1024 * 1024
/** A speaker's line inside a prompt is something pasted. */
const SPEAKER = /<user_query>[\s\S]*?(?:<\/user_query>|$(?![\s\S]))|^(user|assistant):[ \t]*$/gm
const STEP = /^(?=\[(?:Thinking|Tool call|Tool result)\])/m

/** Yields a transcript in plain text as the records that the same chat would have in JSON Lines. */
export function* textRecords(file: string): Generator<Json> {
  if (statSync(file).size > MOST_BYTES) throw new RangeError('It is over 48 MB.')
  const text = decodeBytes(readFileSync(file)).replaceAll('\r\n', '\n')
  const turns = [...text.matchAll(SPEAKER)].filter(([, role]) => role)
  for (const [at, { 0: line, 1: role, index }] of turns.entries()) {
    const body = text.slice(index + line.length, turns[at + 1]?.index)
    if (role === 'assistant') yield { role, message: { content: body.split(STEP).flatMap(blocksOf) } }
    else if (body.includes('<user_query>')) yield { role, message: { content: body } }
  }
}

/** Nothing marks where a thought ends, so what follows one in its turn is not taken for speech. */
function blocksOf(text: string): Json[] {
  const [, kind, name = '', rest = ''] =
    /^\[(Thinking|Tool call|Tool result)\] ?(.*)\n?([\s\S]*)/.exec(text) ?? []
  if (kind === undefined) return [{ type: 'text', text: text.replace(/<think>[\s\S]*?(?:<\/think>|$)/g, '') }]
  if (kind !== 'Tool call') return []
  const input = rest.split(/^(?= {2}\w+: )/m).map((argument) => {
    const [, key = '', value = ''] = /^(\w+): (.*)/s.exec(argument.trim()) ?? []
    return [key, (value.startsWith('[') && parseObject(`{"list":${value}}`)?.list) || value]
  })
  return [{ type: 'tool_use', name: name.trim(), input: Object.fromEntries(input) }]
}
