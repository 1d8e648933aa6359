import { type Joined, quoteFolder } from '../remote/joined-folders'
import type { Brief } from './compose-brief'
import { fit } from './fit-budget'
import { type Listing, listing } from './listing'

const NO_REPO =
  'There is no repo here, so knos can only ask teammates. If you are working in one, pass its path as `repo`.'

/** Returns the part of a brief that says whom to ask about what. */
export function teammatesSection(joined: Joined[]): Listing<Joined> {
  return listing(
    { name: 'teammates', title: 'Teammates to ask with `from`, or all with `on_behalf_of: "me"`:' },
    joined,
    ({ from, folders }) => `${from}: ${folders.map(quoteFolder).join(', ') || 'nothing listed'}`,
  )
}

/** Returns the brief for somebody who has joined owners and stands in no repo. */
export function briefWithoutRepo(joined: Joined[], budget: number): Brief {
  const teammates = teammatesSection(joined)
  const { text, taken, leftOut } = fit(
    [{ name: 'the opening', title: '', line: (at) => [NO_REPO][at], pace: 1 }, teammates],
    budget,
  )
  return {
    text,
    instructions: [],
    stopped: [],
    uncommitted: [],
    unfinished: [],
    claims: [],
    presence: [],
    constraints: [],
    pitfalls: [],
    procedures: [],
    state: [],
    decisions: [],
    orders: [],
    teammates: teammates.items(taken.get(teammates) ?? 0),
    truncated: leftOut.length > 0,
    leftOut,
  }
}
