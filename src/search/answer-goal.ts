import type { View } from '../access/view'
import type { Reply } from '../reply'
import { replyWith } from '../reply'
import type { RoutedFile, RouteSearch } from './route'
import { routeTo } from './route'
import { mayBePasted } from './to-question'

/** Returns the reply to a goal: the files to open, and the place to start reading in each. */
export async function answerGoal(view: View, search: RouteSearch): Promise<Reply & { files?: RoutedFile[] }> {
  const paste = mayBePasted(search.goal) && (await import('./pasted/read-paste')).readPaste(search.goal)
  const { files, answers } = paste
    ? (await import('./pasted/route-paste')).routeToPaste(view, paste, search)
    : routeTo(view.scope, search)
  return { ...replyWith(answers, 'No file in memory bears on that.'), ...(files.length > 0 && { files }) }
}
