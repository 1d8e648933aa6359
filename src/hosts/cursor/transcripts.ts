import type { Surroundings, Transcript } from '../history/history'
import { agentTranscript } from './agent-transcript'
import { editorChats } from './editor-chats'

/** Returns the chats in the editor's database, or the one in a file of the agent's. */
export function transcripts(file: string, { machine }: Surroundings): Iterable<Transcript> {
  return file.endsWith('.vscdb') ? editorChats(file, machine.home) : [agentTranscript(file, machine)]
}
