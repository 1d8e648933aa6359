import type { View } from '../access/view'
import { type Reply, replyWith } from '../reply'
import { type RoutedFile, type RouteSearch, routeTo } from './route'

/** Returns the reply to a goal: the files to open, and the place to start reading in each. */
export async function answerGoal(
  { scope }: View,
  search: RouteSearch,
): Promise<Reply & { files?: RoutedFile[] }> {
  const { files, answers } = routeTo(scope, search)
  return { ...replyWith(answers, 'No file in memory bears on that.'), ...(files.length > 0 && { files }) }
}
