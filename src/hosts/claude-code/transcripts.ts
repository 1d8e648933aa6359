import { basename } from 'node:path'
import type { SessionEvent, Surroundings, Transcript } from '../history/history'
import { logTranscript } from '../history/log'
import type { LookBack } from '../history/look-back'
import { advance, callTool, digest, openScene, reading, type Scene, say, touch } from '../history/scene'
import { textBlocks, withoutSpans } from '../history/speech'
import { type Json, object, string } from '../json'
import { resolvePath } from '../paths'
import type { ClaudeScene } from './tools'
import { toolCalls, toolResults } from './tools'

const ownWords = withoutSpans([
  'system-reminder',
  'command-(?:name|message|args)',
  'local-command-(?:stdout|stderr|caveat)',
  'bash-(?:input|stdout|stderr)',
  'ide_(?:opened_file|selection|diagnostics)',
  'task-notification',
  'teammate-message',
  'user-prompt-submit-hook',
  'session-start-hook',
])

/** Returns the one transcript in a file. */
export function transcripts(file: string, { machine }: Surroundings): Transcript[] {
  const open = (): ClaudeScene => ({
    ...openScene(file, machine.home, { session: basename(file, '.jsonl') }),
    calls: [],
  })
  return [logTranscript(file, open, interpret)]
}

function interpret(record: Json, scene: ClaudeScene, log: LookBack): SessionEvent[] {
  const { type, cwd, gitBranch } = record
  if (type !== 'user' && type !== 'assistant' && type !== 'attachment') return []
  scene.session = string(record.sessionId) || scene.session
  scene.subagent = record.isSidechain === true
  if (string(cwd)) scene.directory = resolvePath(string(cwd))
  if (typeof gitBranch === 'string') scene.branch = gitBranch === 'HEAD' ? '' : gitBranch
  advance(scene, record.timestamp)
  if (type === 'attachment') return attachment(record, scene)
  return type === 'user'
    ? [...user(record, scene), ...toolResults(record, scene, log)]
    : [...assistant(record, scene), ...toolCalls(record, scene, log)]
}

function user(record: Json, scene: Scene): SessionEvent[] {
  const blocks = textBlocks(object(record.message).content)
  const captured = (pattern: RegExp): string[] => blocks.flatMap((block) => pattern.exec(block)?.[1] ?? [])
  return [
    ...prompt(record, blocks, scene),
    ...captured(/^<bash-input>(.*)<\/bash-input>/s).flatMap((command) =>
      callTool(scene, 'Bash', { command }),
    ),
    ...touch(scene, reading(captured(/^<ide_selection>.{0,80}? from (.+):$/m))),
    ...touch(scene, reading(searchedFiles(object(record.toolUseResult)))),
  ]
}

function prompt(record: Json, blocks: readonly string[], scene: Scene): SessionEvent[] {
  if (record.isMeta || record.isCompactSummary) return []
  const text = ownWords(blocks.filter((block) => !block.startsWith('[Request interrupted by user')))
  return say(scene, 'person', keyOf(record, scene, text), text)
}

function assistant(record: Json, scene: Scene): SessionEvent[] {
  const { content, model } = object(record.message)
  const byHost = record.isApiErrorMessage || record.isMeta || model === '<synthetic>'
  const text = byHost ? '' : textBlocks(content).join('\n\n')
  return say(scene, 'assistant', keyOf(record, scene, text), text)
}

function attachment(record: Json, scene: Scene): SessionEvent[] {
  const { type, prompt: typed, filename } = object(record.attachment)
  if (type === 'queued_command') return prompt(record, textBlocks(typed), scene)
  return type === 'opened_file_in_ide' ? [] : touch(scene, reading([filename]))
}

/** A search that prints matching lines has shown the model a part of each file. */
function searchedFiles({ mode, content }: Json): readonly unknown[] {
  return mode === 'content' ? (string(content).match(/^[^\s:][^:\n]{0,500}(?=:\d+:)/gm) ?? []) : []
}

/** A fork keeps the `uuid` of each record that it copies. */
function keyOf(record: Json, scene: Scene, text: string): string {
  return digest(string(record.uuid) || `${scene.session} ${scene.at}`, text)
}
