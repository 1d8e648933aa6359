import type { SessionEvent, Turn } from '../history/history'
import { digest, type Scene, say } from '../history/scene'

export type Chat = Scene & { prompts: number }

/** Returns the turn, keyed by its words and place, which are all that Cursor's two copies of a chat share. */
export function sayInChat(chat: Chat, speaker: Turn['speaker'], spoken: string): SessionEvent[] {
  const text = spoken.trim()
  if (text && speaker === 'person') chat.prompts++
  return say(chat, speaker, digest(chat.session, chat.prompts, speaker, text), text)
}

/** Returns what both copies of a chat can call a tool call by. Its words then tell it from its neighbours. */
export function callId(chat: Chat): string {
  return digest(chat.session, chat.prompts)
}
