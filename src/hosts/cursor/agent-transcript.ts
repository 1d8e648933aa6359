import { basename, extname, sep } from 'node:path'
import { SECOND_EDITION } from '../../edition'
import type { Machine } from '../../machine'
import { entries } from '../disk'
import type { SessionEvent, Step, Transcript } from '../history/history'
import { logTranscript } from '../history/log'
import { advance, openScene, reading, step, touch } from '../history/scene'
import { textBlocks, withoutSpans } from '../history/speech'
import { startTool, wasShown } from '../history/tool-use'
import { isObject, type Json, object, objects, string } from '../json'
import { resolvePath } from '../paths'
import { type Chat, callId, sayInChat } from './chat'
import { textRecords } from './text-transcript'

const ownWords = withoutSpans(['attached_files', 'system_reminder', 'user_info', 'rules', 'timestamp'])

/** Returns the transcript in one of the agent's files. Its records have no id, time or directory. */
export function agentTranscript(file: string, { home, platform }: Machine): Transcript {
  const scene = openScene(file, home, { session: basename(file, extname(file)) })
  const open = (): Chat => {
    const names = file.split(sep)
    const slug = slugOf(names[names.lastIndexOf('agent-transcripts') - 1] ?? '')
    const matches = platform === 'win32' ? unslug(`${slug[0]}:`, slug.slice(2)) : unslug('', slug)
    // `my_app` and `my-app` have one slug; then only the touched paths can tell.
    return { ...scene, directory: matches.length === 1 ? resolvePath(matches.join()) : '', prompts: 0 }
  }
  if (file.endsWith('.txt')) {
    // This older form is written afresh on each turn.
    const read = function* (): Generator<Step> {
      const chat = { ...open(), edition: SECOND_EDITION }
      for (const record of textRecords(file))
        yield { ...step({ scene: chat }, interpret(record, chat)), cursor: '' }
    }
    return { read }
  }
  return logTranscript(file, open, (record, chat) => {
    advance(chat, scene.undated)
    return interpret(record, chat)
  })
}

function interpret({ role, message }: Json, chat: Chat): SessionEvent[] {
  const { content } = object(message)
  const text = textBlocks(content).join('\n\n')
  if (role === 'user') {
    const query = text.indexOf('<user_query>')
    const typed =
      query < 0
        ? ownWords([text])
        : text
            .slice(query + 12)
            .split('</user_query>', 1)
            .join()
    const attached = text.match(/(?<=<(?:code_selection|file_contents) path=")[^"]+/g) ?? []
    return [
      ...sayInChat(chat, 'person', typed),
      ...touch(chat, reading(attached)),
      ...wasShown(chat, attached.length > 0 ? text : ''),
    ]
  }
  if (role !== 'assistant') return []
  return [
    ...sayInChat(chat, 'assistant', text.replaceAll('[REDACTED]', '')),
    ...objects(content)
      .filter(({ type }) => type === 'tool_use')
      .flatMap(({ name, input }) =>
        startTool(chat, { id: callId(chat), name: string(name), input: isObject(input) ? input : { input } }),
      ),
  ]
}

function slugOf(name: string): string {
  return name.replace(/[^a-zA-Z0-9]+/g, '-').replace(/^-|-$/g, '')
}

/** Returns every folder under `parent` whose path from there has this slug. */
function unslug(parent: string, slug: string): string[] {
  return entries(parent + sep).flatMap(({ name, isFolder }) => {
    const own = slugOf(name)
    if (!isFolder || !own) return []
    if (own === slug) return [parent + sep + name]
    return slug.startsWith(`${own}-`) ? unslug(parent + sep + name, slug.slice(own.length + 1)) : []
  })
}
