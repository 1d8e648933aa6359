import { basename } from 'node:path'
import type { SessionEvent, Turn } from '../history/history'
import type { LookBack } from '../history/look-back'
import { showPlan, typeAside } from '../history/parts'
import { advance, callTool, digest, openScene, reading, say, touch } from '../history/scene'
import { textBlocks } from '../history/speech'
import { isObject, type Json, list, object, objects, string } from '../json'
import { resolvePath } from '../paths'
import type { Calling } from './tools'
import { commandEnd, personsCommand, toolItem } from './tools'

const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<\/?(?:environment_context|user_instructions|turn_aborted|user_shell_command|skill|subagent_notification|recommended_plugins|hook_prompt|image)[ >])/
/** The threads that the host starts for its own ends. */
const HELPER = /^(?:guardian(?:_review)?|compact|memory_consolidation)$/
const IDE_REQUEST = '## My request for Codex:'

export type Rollout = Calling & {
  hasHeader: boolean
  /** The thread that this one forked from without copying it, or ''. */
  continues: string
  /** What a replay of this turn in a fork would share: its id or, in old files, the first thread's. */
  origin: string
  /** Prompts since `origin` changed, which tell one "yes" from the next. */
  prompts: number
  /** Every turn is stored twice, in either order. This is the last one's digest. */
  twin: string
  /** Once a file is known to have events, the other copies, which carry injected text, are left. */
  hasEvents: boolean
}

/** Returns the state before a rollout's first record. */
export function openRollout(file: string, home: string): Rollout {
  const session = basename(file).replace(/^rollout-(?:[\d-]{10}T[\d-]{9})?|\.jsonl.*/g, '')
  const scene = openScene(file, home, { session })
  return {
    ...scene,
    calls: [],
    ended: [],
    hasHeader: false,
    continues: '',
    origin: session,
    prompts: 0,
    twin: '',
    hasEvents: false,
  }
}

/** Returns the events in one record of a rollout. */
export function interpret(record: Json, scene: Rollout, log: LookBack): SessionEvent[] {
  advance(scene, record.timestamp)
  // The oldest files have bare items with no envelope.
  if (!isObject(record.payload)) return record.type ? responseItem(record, scene, log) : header(record, scene)
  const { type, payload } = record
  if (type === 'session_meta') return header(payload, scene)
  if (type === 'response_item') return responseItem(payload, scene, log)
  if (type === 'turn_context' || payload.type === 'task_started') startTurn(payload, scene)
  return type === 'event_msg' ? event(payload, scene) : []
}

function header(meta: Json, scene: Rollout): SessionEvent[] {
  const id = string(meta.id)
  // A second header belongs to the parent that a fork replays.
  if (scene.hasHeader || !id) return []
  const { subagent, internal } = object(meta.source)
  const parent = string(meta.parent_thread_id ?? object(object(subagent).thread_spawn).parent_thread_id)
  const root = string(meta.session_id)
  scene.hasHeader = true
  scene.subagent = subagent !== undefined
  scene.session = scene.subagent ? (root !== id && root) || parent || id : id
  scene.origin = string(meta.forked_from_id) || id
  scene.hasEvents = meta.history_mode === 'paginated'
  scene.continues = scene.hasEvents && !scene.subagent ? string(meta.forked_from_id) : ''
  scene.directory = resolvePath(string(meta.cwd))
  const roles = [meta.thread_source, subagent, object(subagent).other]
  scene.helper = internal !== undefined || roles.some((role) => HELPER.test(string(role)))
  const { branch, commit_hash, repository_url } = object(meta.git)
  scene.branch = string(branch)
  const hash = string(commit_hash)
  // Not `moment`, which would date an undated file from here on.
  const { session, at, directory } = scene
  return hash ? [{ type: 'landmark', session, at, directory, hash, remote: string(repository_url) }] : []
}

function startTurn({ cwd, turn_id }: Json, scene: Rollout): void {
  if (string(cwd)) scene.directory = resolvePath(string(cwd), scene.directory)
  if (!string(turn_id) || turn_id === scene.origin) return
  scene.origin = string(turn_id)
  scene.prompts = 0
}

function event(payload: Json, scene: Rollout): SessionEvent[] {
  const item = payload.type === 'item_completed' ? object(payload.item) : payload
  switch (item.type) {
    case 'user_message':
    case 'UserMessage':
      return spokenEvent(scene, 'person', item)
    case 'agent_message':
    case 'AgentMessage':
      return spokenEvent(scene, 'assistant', item)
    case 'patch_apply_end':
    case 'FileChange':
      return callTool(scene, 'edit', { paths: Object.keys(object(item.changes)) }, item.success === false)
    case 'exec_command_end':
    case 'CommandExecution': {
      const paths = objects(item.parsed_cmd).flatMap(({ type, path }) => (type === 'read' ? [path] : []))
      const directory = resolvePath(string(item.cwd), scene.directory)
      return [...touch(scene, reading(paths), directory), ...commandEnd(item, scene)]
    }
    case 'Plan':
      return showPlan(scene, string(item.id), item.text)
    case 'thread_goal_updated':
      return typeAside(scene, scene.session, string(object(item.goal).objective))
    case 'entered_review_mode':
    case 'EnteredReviewMode':
      return typeAside(scene, scene.origin, string(object(item.target).instructions))
    default:
      return []
  }
}

function spokenEvent(scene: Rollout, speaker: Turn['speaker'], item: Json): SessionEvent[] {
  const events = speak(scene, speaker, textBlocks(item.message ?? item.content))
  // Both copies of the first exchange are read, in case a file has events for one speaker only.
  if (speaker === 'assistant') scene.hasEvents = true
  if (scene.hasEvents) scene.twin = ''
  return events
}

function responseItem(item: Json, scene: Rollout, log: LookBack): SessionEvent[] {
  if (item.type !== 'message') return toolItem(item, scene, log) ?? []
  const blocks = textBlocks(item.content)
  const ran = item.role === 'user' ? blocks.flatMap((block) => personsCommand(block, scene)) : []
  return [...ran, ...message(item, blocks, scene)]
}

function message(item: Json, blocks: readonly string[], scene: Rollout): SessionEvent[] {
  const { role } = item
  if (scene.hasEvents || (role !== 'user' && role !== 'assistant')) return []
  if (role === 'assistant') return speak(scene, 'assistant', blocks)
  scene.directory ||= resolvePath(/<cwd>([^<]+)<\/cwd>/.exec(blocks.join())?.[1] ?? '')
  const kinds = list(object(item.internal_chat_message_metadata_passthrough).content_item_kinds)
  return kinds.length === 0 || kinds.includes('user.text') ? speak(scene, 'person', blocks) : []
}

function speak(scene: Rollout, speaker: Turn['speaker'], blocks: readonly string[]): SessionEvent[] {
  const whole = blocks.filter((block) => speaker === 'assistant' || !INJECTED.test(block)).join('\n')
  const request = speaker === 'person' ? whole.indexOf(IDE_REQUEST) : -1
  const text = (request < 0 ? whole : whole.slice(request + IDE_REQUEST.length)).trim()
  const twin = digest(speaker, text)
  if (!text || twin === scene.twin) return []
  scene.twin = twin
  if (speaker === 'person') scene.prompts++
  const selected = /^## Active file: (.+)\n+## Active selection/m.exec(whole.slice(0, Math.max(0, request)))
  return [
    ...say(scene, speaker, digest(scene.origin, scene.prompts, twin), text),
    ...touch(scene, reading([selected?.[1]])),
  ]
}
