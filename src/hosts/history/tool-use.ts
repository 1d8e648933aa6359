import { statOf } from '../disk'
import { type Json, string } from '../json'
import { resolvePath } from '../paths'
import type { SessionEvent } from './history'
import { foldersOf, namedFiles } from './named-files'
import { endCommand, listTodos, showPlan } from './parts'
import { callTool, directoryOf, isOwnTool, moment, type Scene, scriptOf, secondEdition } from './scene'
import { shownFiles } from './shown-files'

/** No host gives its model more of one output than this. */
const OUTPUT_CHARACTERS = 1_000_000
const TODO_TOOL = /^_?(?:todo_?write|write_todos|update_plan)$/i
const PLAN_TOOL = /^(?:ExitPlanMode|create_?plan)$/i
/** Where the hosts that show a plan from a file have it written. */
const PLAN_FILE = /[\\/](?:\.gemini[\\/].+|\.?opencode)[\\/]plans[\\/][^\\/]+\.md$/
const COUNTING = /\b(?:grep|rg)\b[^|;&]{0,200}\s(?:-[a-zA-Z]*c[a-zA-Z]*|--count)\s/
/** The commit that `git commit` has made, or the first that `git log` lists. */
const COMMIT =
  /^(?:\[\S+ (?:\(root-commit\) )?([\da-f]{7,40})\] (.+)|([\da-f]{7,40}) (?:\(.*?\) )?(.+)|commit ([\da-f]{40}))/m

/** A call as every host has it, whatever it names the parts. */
export type ToolCall = { id: string; name: string; input: Json }

/** `exit` is a command's exit code, once it has run to its end. */
export type ToolResult = { output: string; exit?: number | undefined }

/** Returns what a tool call touches and shows. */
export function startTool(scene: Scene, { id, name, input }: ToolCall, failed = false): SessionEvent[] {
  if (isOwnTool(name)) return []
  const script = scriptOf(input) || string(input.code ?? input.script ?? input.input)
  const code = script.includes('*** Begin Patch') ? '' : script
  const writesPlan = PLAN_FILE.test(string(input.file_path ?? input.filePath))
  const touches = callTool(scene, name, input, failed)
  const named = code ? namedFiles(scene, code, directoryOf(scene, input)) : []
  return [
    ...touches,
    ...secondEdition(named.filter(({ path }) => !touches.some((known) => known.path === path))),
    ...wasShown(scene, code),
    // A list that is to be merged holds only what has changed.
    ...(TODO_TOOL.test(name) && !input.merge ? listTodos(scene, id, input.todos ?? input.plan) : []),
    ...showPlan(scene, id, PLAN_TOOL.test(name) ? input.plan : writesPlan && input.content),
  ]
}

/** Returns what a tool's result showed, and how its command ended. */
export function endTool(scene: Scene, { id, name, input }: ToolCall, result: ToolResult): SessionEvent[] {
  if (isOwnTool(name)) return []
  const output = result.output.slice(0, OUTPUT_CHARACTERS)
  const script = scriptOf(input)
  const directory = directoryOf(scene, input)
  // A search may name its files from the folder that it was given.
  const given = string(input.path ?? input.dir_path ?? input.directory)
  const searched = given ? [resolvePath(given, directory)].filter((path) => !statOf(path)?.isFile()) : []
  const folders = [...foldersOf(script, directory, scene.home), ...searched]
  const isCount = input.output_mode === 'count' || COUNTING.test(script)
  const isGitHere = /\bgit\s/.test(script) && folders.every((folder) => folder === scene.directory)
  return [
    ...secondEdition(shownFiles(scene, output, folders, isCount)),
    ...wasShown(scene, output),
    ...(result.exit === undefined
      ? []
      : endCommand(scene, id, { script, output: result.output, failed: result.exit !== 0 })),
    ...(isGitHere ? followGit(scene, script, output) : []),
  ]
}

/** Returns the event for text that was put before the model, such as an attached file. */
export function wasShown(scene: Scene, text: string): SessionEvent[] {
  return text ? [{ type: 'output', ...moment(scene), text: text.slice(0, OUTPUT_CHARACTERS) }] : []
}

/** Notes a change of branch, which most hosts do not record, and returns the commit that the output names. */
function followGit(scene: Scene, script: string, output: string): SessionEvent[] {
  const branch = /^Switched to (?:a new )?branch '(\S{1,200})'|^On branch (\S{1,200})$/m.exec(output)
  if (branch) scene.branch = branch[1] ?? branch[2] ?? ''
  const [hash, subject] = COMMIT.exec(output)?.slice(1).filter(Boolean) ?? []
  if (!hash || !/\bgit (?:commit|log)\b/.test(script)) return []
  return [{ type: 'landmark', ...moment(scene), hash, ...(subject && { subject }) }]
}
