import { posix } from 'node:path'
import type { Teammate, TeamRead } from '../access/caller'
import type { View } from '../access/view'
import { errorCode, unlessDiskRefuses } from '../errors'
import { marksOf } from '../facts/marks'
import { attribute } from '../hub/attribute'
import type { HubRead } from '../hub/audit'
import { auditRead } from '../hub/audit'
import { check } from '../hub/check'
import type { Hub } from '../hub/hub'
import { isOpen } from '../hub/hub'
import type { Readable } from '../hub/readable'
import { readable, slicesOf } from '../hub/readable'
import { takeTurn } from '../hub/take-turn'
import type { Answer, Reply } from '../reply'
import { replyWith } from '../reply'
import { toAnswer } from '../search/answer'
import type { Description } from '../search/describe'
import { searchAnswers } from '../search/search'
import { countStranger } from '../sharing/machine-database'
import { storedTeam } from '../sharing/teams/team-records'
import { allFacts, factsAbout } from '../store/memory/read-facts'
import type { Memory, Query } from './memory'

/** How often a query starts again because a slice was erased under it. */
const TRIES = 3
const FACTS_BESIDE = { about: 20, route: 3 }

/** Returns all that a team's slices show one member. Each query asks the chain once, and is audited. */
export function hubMemory(hub: Hub, caller: Teammate, { only, marks }: TeamRead): Memory {
  const member = { address: caller.address, onlyOn: caller.onlyOn, only }
  return {
    async answer<Result extends Reply>(query: Query<Result>): Promise<Result | Reply> {
      let blockNumber: number | null = null
      const audit = (outcome: HubRead['outcome'], owners?: HubRead['owners']): void => {
        const question = [query.subject, ...(query.also ?? [])].join('\n')
        const hash = auditRead(hub, {
          reader: caller.address,
          client: caller.client,
          tool: query.tool,
          question,
          outcome,
          blockNumber,
          owners,
        })
        caller.onJournalled?.({ hash, blockNumber })
      }
      try {
        for (let tries = 1; ; tries++) {
          const slices = slicesOf(hub, { marks, name: caller.repo })
          const checked = await check(hub, caller.address, { slices })
          blockNumber = checked.block
          await takeTurn()
          const open = readable(hub, member, checked, slices)
          const stillStand = (): boolean => open.every(({ slice }) => hub.slices.get(slice.name) === slice)
          try {
            const reply = attribute(open, await answerFrom(open, query, hub.machine.now()))
            audit('allowed', reply.origins)
            return reply
          } catch (error) {
            if (stillStand() || tries === TRIES) throw error
          }
        }
      } catch (error) {
        const isDenied = ['not_member', 'wrong_limit'].includes(errorCode(error))
        // Anyone can make addresses, so strangers get a count and cannot fill the disk.
        if (!wasMember(hub, caller.address)) countStranger(hub.machine)
        else if (isOpen(hub)) unlessDiskRefuses(() => audit(isDenied ? 'denied' : 'failed'))
        throw error
      }
    },
  }
}

function wasMember({ machine, team, members }: Hub, address: string): boolean {
  return (
    members.has(address) ||
    Boolean(storedTeam(machine, team)?.members.some((member) => member.address === address))
  )
}

/** A search covers all slices at once. Other queries follow one repo's files, so each different slice is tried in turn. */
async function answerFrom<Result extends Reply>(
  open: readonly Readable[],
  query: Query<Result>,
  now: number,
): Promise<Result | Reply> {
  const termsOf = ({ slice, grants }: Readable): string =>
    JSON.stringify([
      slice.record.manifest.repo.marks[0],
      grants.map(({ folder, branch }) => [folder, branch]),
    ])
  const different = open.filter(
    (each, at) => open.findIndex((other) => termsOf(other) === termsOf(each)) === at,
  )
  const tried = { search: open.slice(0, 1), read: open, about: different, route: different }[query.tool]

  let best: Result | Reply = replyWith([], 'Nothing that the team shares answers that.')
  for (const first of tried) {
    const view = viewOf(first, open)
    const reply = await query.answer(view)
    if (reply.status !== 'answered') continue
    const { thing } = reply as Partial<Description>
    if (best.status !== 'answered' || thing?.kind !== 'topic') best = reply
    // Another slice may have the file that this one took for a topic.
    if (thing?.kind !== 'topic') break
  }
  const beside = factsBeside(open, query, best, now).filter(
    ({ id }) => !best.answers.some((answer) => answer.id === id),
  )
  if (beside.length === 0) return best
  const { message: _miss, ...rest } = best
  return { ...rest, status: 'answered', answers: [...best.answers, ...beside] }
}

/** Returns what everybody knows of the file that `about` describes, or of the goal of a route. */
function factsBeside(
  open: readonly Readable[],
  { tool, subject, also }: Pick<Query, 'tool' | 'subject' | 'also'>,
  reply: Reply,
  now: number,
): Answer[] {
  const scopes = open.map(({ scope }) => scope)
  if (tool === 'route' && scopes.length > 0)
    return searchAnswers(scopes, {
      question: subject,
      also,
      limit: FACTS_BESIDE.route,
      now,
      filter: { kinds: ['fact'] },
    })
  if (tool !== 'about') return []
  const { thing } = reply as Partial<Description>
  const path = thing?.kind === 'symbol' ? undefined : (thing?.path ?? pathMeant(subject))
  return scopes
    .flatMap((scope) =>
      [...(path ? allFacts(scope, { path }) : []), ...factsAbout(scope, thing?.name ?? subject)].map(
        (passage) => ({ scope, passage }),
      ),
    )
    .filter(({ passage }, at, all) => all.findIndex((other) => other.passage.id === passage.id) === at)
    .sort((a, b) => b.passage.at - a.passage.at)
    .slice(0, FACTS_BESIDE.about)
    .map(({ scope, passage }) => ({ ...toAnswer(scope, passage), ...marksOf(scope, passage) }))
}

function viewOf({ scope }: Readable, open: readonly Readable[]): View {
  return {
    scope,
    others: open.map((each) => each.scope).filter((each) => each !== scope),
    pathsMeant: (typed) => [pathMeant(typed)],
    pathMeant,
  }
}

/** A hub has no disk to look at, so a path is only what it spells. */
function pathMeant(typed: string): string {
  return posix
    .normalize(typed.trim().replaceAll('\\', '/'))
    .normalize()
    .replace(/(?<=.)\/$/, '')
}
