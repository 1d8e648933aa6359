import type { View } from '../../access/view'
import { toAnswer } from '../answer'
import type { Route, RouteSearch } from '../route'
import { routeTo } from '../route'
import { resolveFrames } from './frames'
import type { Paste } from './read-paste'

/** Returns the files of a trace, innermost first, and then those that its message leads to. */
export function routeToPaste({ scope }: View, { messages, frames }: Paste, search: RouteSearch): Route {
  const places = resolveFrames(scope, frames).map((place) => toAnswer(scope, place))
  const rest = routeTo(scope, { ...search, goal: messages.join('\n') })
  const all = [
    ...places.map(({ paths: [path = ''] }) => ({ path, reason: 'is in the trace' })),
    ...rest.files,
  ]
  const files = all
    .filter(({ path }, at) => all.findIndex((other) => other.path === path) === at)
    .slice(0, search.limit)
  const starts = [...places, ...rest.answers]
  return { files, answers: files.flatMap(({ path }) => starts.find(({ paths }) => paths[0] === path) ?? []) }
}
