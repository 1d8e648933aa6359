import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { SECOND_EDITION } from '../../edition'
import { statOf } from '../disk'
import { type Json, list, string } from '../json'
import { resolvePath } from '../paths'
import { type FileUse, toolFiles } from '../tool-files'
import type { SessionEvent, Step, Touch, Turn } from './history'
import { shellFiles } from './shell-files'

const TURN_CHARACTERS = 1_000_000
const PATH_CHARACTERS = 4096
const MENTIONS_PER_TURN = 100
/** 9999-12-31, past which a time has no ISO spelling. */
const LAST_TIME = 253_402_214_400_000

/** What a reader carries from one record to the next. It is saved in the cursor. */
export type Scene = {
  session: string
  directory: string
  /** The branch that is checked out, where the host says. */
  branch?: string
  home: string
  /** The latest time seen, or 0. */
  at: number
  /** The time to give events when the host wrote none. */
  undated: number
  /** A subagent's "user" is another agent. */
  subagent: boolean
  /** One of the host's own helpers is speaking. */
  helper?: boolean
  /** As in `Step`. */
  edition?: number
}

/** Returns the scene before a transcript's first record. */
export function openScene(file: string, home: string, known: Partial<Scene> = {}): Scene {
  const undated = Math.floor(statOf(file)?.mtimeMs ?? 0)
  return { session: '', directory: '', home, at: 0, undated, subagent: false, ...known }
}

/** Moves the scene's clock forward to an ISO or millisecond time, and never back. */
export function advance(scene: Scene, time: unknown): void {
  const at = typeof time === 'number' ? Math.floor(time) : Date.parse(string(time))
  if (at > scene.at && at < LAST_TIME) scene.at = at
}

/** Returns a short digest, for keys and fingerprints. */
export function digest(...parts: readonly (string | number)[]): string {
  return createHash('sha256').update(parts.join('\0')).digest('base64url').slice(0, 22)
}

/** Returns the turn, followed by the files it mentions as `@path`, or nothing if no one spoke. */
export function say(scene: Scene, speaker: Turn['speaker'], key: string, spoken: string): SessionEvent[] {
  const text = spoken.slice(0, TURN_CHARACTERS).replaceAll('\r\n', '\n').trim()
  if (!text || (speaker === 'person' && scene.subagent)) return []
  const turn: Turn = {
    type: 'turn',
    ...moment(scene),
    key,
    speaker,
    text,
  }
  if (scene.branch) turn.branch = scene.branch
  if (scene.helper) turn.byHelper = true
  if (speaker !== 'person') return [turn]
  const mentions = [...text.matchAll(/(?<!\S)@([^\s,;:?!)]+)/g)].slice(0, MENTIONS_PER_TURN)
  const mentioned = touch(scene, reading(mentions.map(([, path = '']) => path.replace(/\.$/, ''))))
  return [turn, ...mentioned.filter(({ path }) => scene.directory && statOf(path))]
}

/** Returns each path as a file that was read. */
export function reading(paths: readonly unknown[]): FileUse[] {
  return paths.map((path) => ({ path: string(path), action: 'read' }))
}

/** Returns a touch for each distinct use of a file. */
export function touch(scene: Scene, files: readonly FileUse[], directory = scene.directory): Touch[] {
  const touches = new Map<string, Touch>()
  for (const { path: written, action } of files) {
    if (!written || written.length > PATH_CHARACTERS || /[\0\n]/.test(written)) continue
    const path = resolvePath(
      written.startsWith('~/') ? join(scene.home, written.slice(2)) : written,
      directory,
    )
    touches.set(action + path, { type: 'touch', ...moment(scene), path, action })
  }
  return [...touches.values()]
}

/** Returns what a tool call touched. One that failed changed nothing, but may still have shown the file. */
export function callTool(scene: Scene, name: string, input: Json, failed = false): Touch[] {
  if (isOwnTool(name)) return []
  const directory = directoryOf(scene, input)
  const files = [...toolFiles(name, input), ...shellFiles(scriptOf(input), { directory, home: scene.home })]
  return touch(scene, failed ? reading(files.map(({ path }) => path)) : files, directory)
}

/** Returns whether a tool is one of knos's, whose answers the memory must not read back. */
export function isOwnTool(name: string): boolean {
  return /(^|_)knos_/.test(name)
}

/** Returns the folder in which a tool call ran. */
export function directoryOf(scene: Scene, input: Json): string {
  const workdir = string(input.workdir ?? input.cwd)
  return workdir ? resolvePath(workdir, scene.directory) : scene.directory
}

/** Returns the shell command of a tool call, or ''. */
export function scriptOf(input: Json): string {
  const command = input.command ?? input.cmd
  const words = list(command).map(string)
  return string(command) || (/^-\w*c$/.test(words[1] ?? '') ? string(words[2]) : words.join(' '))
}

/** Marks events that the first edition did not read. */
export function secondEdition(events: readonly SessionEvent[]): SessionEvent[] {
  return events.map((event) => ({ ...event, edition: SECOND_EDITION }))
}

/** Returns the step that ends at `place`, from which the same reader can go on. */
export function step(place: { scene: Scene }, events: SessionEvent[], skipped = 0): Step {
  const { session, directory, edition } = place.scene
  return { events, skipped, session, directory, edition, cursor: JSON.stringify(place) }
}

/** Returns the session, time and folder of whatever happens next. */
export function moment(scene: Scene): Pick<Turn, 'session' | 'at' | 'directory'> {
  scene.at ||= scene.undated
  return { session: scene.session, at: scene.at, directory: scene.directory }
}
