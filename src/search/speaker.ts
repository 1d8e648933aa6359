import type { Passage } from '../store/memory/passage'

const SAYS =
  '(?:say|said|tell|told|gave|give|wr[io]te|think|thought|f[io]u?nd|did|do|suggest|propose|recommend|mention|decide|try|[a-z]+ed)'
/** How people call each host, which is the start of its name. */
const HOST = new RegExp(`\\b(claude|codex|gemini|cursor|opencode)(?: code| cli)? (?=${SAYS}\\b)`, 'i')
const ASSISTANT = new RegExp(
  `\\b(?:(?<!can |could |would |do |will )you|agent|assistant) ${SAYS}\\b|\\bdid (?:you|the (?:agent|assistant))\\b`,
  'i',
)
const PERSON = /\b(?:i|my|me|the (?:user|person))\b/i

/** Returns whose words a question is after, if it says, and the question without a host's name. */
export function findSpeaker(text: string): { speaker: string | undefined; rest: string } {
  const [named, host] = HOST.exec(text) ?? []
  if (named && host && !/\bthe cursor\b/i.test(text))
    return { speaker: host.toLowerCase(), rest: text.replace(named, ' ') }
  return {
    speaker: ASSISTANT.test(text) ? 'assistant' : PERSON.test(text) ? 'person' : undefined,
    rest: text,
  }
}

/** Returns whether a turn is that speaker's. */
export function isSaidBy({ author, host }: Passage, speaker: string): boolean {
  return author === speaker || (author !== 'person' && (host?.startsWith(speaker) ?? false))
}

/** Returns the name that a line of a pasted chat opens with, as in "Priya: ship it". */
export function quotedSpeaker(text: string): string | undefined {
  return /^(?:\[[^\]\n]{1,40}\] )?([A-Z][a-z]{1,20})(?: [A-Z][a-z]+)?: /.exec(text)?.[1]
}
