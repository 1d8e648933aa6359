import type { AboutResult } from '../actions/about'
import type { RouteResult } from '../actions/route'
import { describeHeld } from '../text/claim-notes'

export const LISTS_CUT = 'Long lists were cut. Ask about a folder, file or symbol within it.'

/** Returns the titled lists of an `about` reply that have anything in them. The CLI and MCP show the same ones. */
export function aboutLists(reply: AboutResult): [title: string, items: string[]][] {
  const {
    outline = [],
    contents = [],
    imports = [],
    importers = [],
    holders = [],
    editing = [],
    truncated,
  } = reply
  const lists: [string, string[]][] = [
    ['Held', holders.map((holder) => describeHeld([holder]))],
    ['Edited lately', editing.map(({ path, by, at }) => `${path} by ${by} at ${at}`)],
    [
      'Outline',
      outline.map(
        ({ kind, container, name, line }) => `${line} ${kind} ${container ? `${container}.` : ''}${name}`,
      ),
    ],
    ['Contents', contents],
    ['Imports', imports],
    ['Imported by', importers],
    ['More', truncated ? [LISTS_CUT] : []],
  ]
  return lists.filter(([, items]) => items.length > 0)
}

/** Returns each file of a route as the place to open, and the reason. */
export function routeSteps({ files = [], answers }: RouteResult): [place: string, reason: string][] {
  return files.map(({ path, reason, repo }) => {
    const { source, heldBy } =
      answers.find(({ paths, source }) => paths.includes(path) && (repo ?? source.repo) === source.repo) ?? {}
    const place = source?.owner ? source.label : `${source?.ref ?? path}${repo ? ` (in ${repo})` : ''}`
    return [place, heldBy ? `${reason}; held by ${heldBy}` : reason]
  })
}
