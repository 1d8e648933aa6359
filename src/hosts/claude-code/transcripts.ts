import { basename } from 'node:path'
import type { SessionEvent, Surroundings, Transcript } from '../history/history'
import { logTranscript } from '../history/log'
import type { LookBack } from '../history/look-back'
import { typeAside } from '../history/parts'
import { advance, digest, openScene, reading, type Scene, say, touch } from '../history/scene'
import { textBlocks, withoutSpans } from '../history/speech'
import type { ToolCall } from '../history/tool-use'
import { endTool, startTool, wasShown } from '../history/tool-use'
import { type Json, object, string, stringsIn } from '../json'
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

/** Commands whose argument is a setting, and not something said. */
const SETTING =
  /^\/(?:model|effort|config|theme|color|login|resume|add-dir|mcp|plugins?|permissions|output-style|export|fast)$/
/** What the host asks of its own helpers. Their files may begin with a copy of the session. */
const HELPER_PROMPT = /^(?:\[SUGGESTION MODE|Warmup$|.{0,1000}?Your task is to create a detailed summary of)/s
const HELPER_AGENT = /^a(?:prompt_suggestion|compact)-/

/** Returns the one transcript in a file. */
export function transcripts(file: string, { machine }: Surroundings): Transcript[] {
  const open = (): ClaudeScene => ({
    ...openScene(file, machine.home, { session: basename(file, '.jsonl') }),
    calls: [],
    tasks: [],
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
  if (scene.subagent && HELPER_PROMPT.test(blocks.join('\n'))) scene.helper = true
  const shell = (input: Json): ToolCall => ({ id: string(record.uuid), name: 'Bash', input })
  return [
    ...prompt(record, blocks, scene),
    ...slashCommand(record, blocks.join('\n'), scene),
    ...captured(/^<bash-input>(.*)<\/bash-input>/s).flatMap((command) =>
      startTool(scene, shell({ command })),
    ),
    ...captured(/<bash-stdout>(.*)<\/bash-stdout>/s).flatMap((output) =>
      endTool(scene, shell({}), { output }),
    ),
    ...captured(/^<ide_selection>(.*)<\/ide_selection>/s).flatMap((text) => wasShown(scene, text)),
    ...touch(scene, reading(captured(/^<ide_selection>.{0,80}? from (.+):$/m))),
    ...touch(scene, reading(searchedFiles(object(record.toolUseResult)))),
  ]
}

function prompt(record: Json, blocks: readonly string[], scene: Scene): SessionEvent[] {
  if (record.isMeta || record.isCompactSummary) return []
  const text = ownWords(blocks.filter((block) => !block.startsWith('[Request interrupted by user')))
  return say(scene, 'person', keyOf(record, scene, text), text)
}

function slashCommand(record: Json, text: string, scene: Scene): SessionEvent[] {
  if (record.isMeta || record.isCompactSummary || !/^\s*<command-(?:name|message)>/.test(text)) return []
  const name = `/${/<command-name>\/?([^<]+)</.exec(text)?.[1] ?? ''}`
  const words = /<command-args>(.*)<\/command-args>/s.exec(text)?.[1]?.trim()
  return words && !SETTING.test(name) ? typeAside(scene, keyOf(record, scene, words), `${name} ${words}`) : []
}

function assistant(record: Json, scene: Scene): SessionEvent[] {
  const { content, model } = object(record.message)
  const byHost = record.isApiErrorMessage || record.isMeta || model === '<synthetic>'
  const isCopy = !scene.helper && HELPER_AGENT.test(string(record.agentId))
  const text = byHost || isCopy ? '' : textBlocks(content).join('\n\n')
  return say(scene, 'assistant', keyOf(record, scene, text), text)
}

function attachment(record: Json, scene: Scene): SessionEvent[] {
  const { type, prompt: typed, filename, content, snippet } = object(record.attachment)
  if (type === 'queued_command') return prompt(record, textBlocks(typed), scene)
  if (type === 'opened_file_in_ide' || !filename) return []
  return [...touch(scene, reading([filename])), ...wasShown(scene, stringsIn([content, snippet]).join('\n'))]
}

/** A search that prints matching lines has shown the model a part of each file. */
function searchedFiles({ mode, content }: Json): readonly unknown[] {
  return mode === 'content' ? (string(content).match(/^[^\s:][^:\n]{0,500}(?=:\d+:)/gm) ?? []) : []
}

/** A fork keeps the `uuid` of each record that it copies. */
function keyOf(record: Json, scene: Scene, text: string): string {
  return digest(string(record.uuid) || `${scene.session} ${scene.at}`, text)
}
