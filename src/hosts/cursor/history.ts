import { join } from 'node:path'
import { filesIn, folders, statOf } from '../disk'
import type { History } from '../history/history'
import { appSettings } from '../paths'
import { agentTranscript } from './agent-transcript'
import { editorChats } from './editor-chats'

export const history: History = {
  files: (machine) => [
    // The database comes first: where a chat is in both, only its copy has times.
    ...[join(appSettings(machine), 'Cursor', 'User', 'globalStorage', 'state.vscdb')].filter(statOf),
    ...folders(join(machine.home, '.cursor', 'projects')).flatMap((project) =>
      filesIn(join(project, 'agent-transcripts'), /\.jsonl$/, 1),
    ),
  ],

  transcripts: (file, { machine }) =>
    file.endsWith('.jsonl') ? [agentTranscript(file, machine)] : editorChats(file, machine.home),
}
