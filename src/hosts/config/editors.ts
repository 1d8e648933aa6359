import { type Editor, refusal } from './editor'
import { hooksEditor, jsonServerEditor } from './json-editors'
import { OWN_FILE_MARK } from './own-entries'
import type { Addition } from './setup'
import { tomlServerEditor } from './toml-editor'

/** Returns the editor for an addition. */
export function editorFor(addition: Addition): Editor {
  if (addition.kind === 'hooks') return hooksEditor(addition)
  if (addition.kind !== 'server') return ownFileEditor(addition.file, addition.text)
  const { file, syntax, key, entry } = addition
  return syntax === 'toml'
    ? tomlServerEditor(file, key, entry)
    : jsonServerEditor({ file, syntax }, key, entry)
}

function ownFileEditor(file: string, content: string): Editor {
  return {
    add(text): string {
      if (!text || text.includes(OWN_FILE_MARK)) return content
      throw refusal(file, 'knos did not write it', 'Move it away, then run this again.')
    },
    remove: (text) => (text.includes(OWN_FILE_MARK) ? undefined : text),
  }
}
