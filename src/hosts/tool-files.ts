import { type Json, string } from './json'

export type FileUse = { path: string; action: 'read' | 'edited' }

const PATH_KEY =
  /^(?:(?:absolute|dir|file|notebook|relative_?workspace)_?)?paths?$|^target_?(?:file|notebook|director(?:y|ies))$/i
const PATCH_KEYS = ['input', 'command', 'patch', 'patchText']
const EDITING_TOOL = /edit|write|replace|patch|delete|create_?file/i

/** Returns whether a tool of this name changes files, in any host. */
export function isEditingTool(name: string): boolean {
  return EDITING_TOOL.test(name)
}

/** Returns the files that a tool call names, as written. Hosts differ only in how they spell the keys. */
export function toolFiles(name: string, input: Json): FileUse[] {
  const action = isEditingTool(name) ? 'edited' : 'read'
  const named = Object.keys(input)
    .filter((key) => PATH_KEY.test(key))
    .flatMap((key) => input[key])
  const patched = PATCH_KEYS.flatMap((key) => input[key]).flatMap((text) => patchFiles(string(text)))
  return [...named.map((path): FileUse => ({ path: string(path), action })), ...patched].filter(
    ({ path }) => path,
  )
}

/** Returns the files that an `apply_patch` text changes. */
function patchFiles(patch: string): FileUse[] {
  return [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(
    ([, path = '']) => ({ path: path.trim(), action: 'edited' }),
  )
}
