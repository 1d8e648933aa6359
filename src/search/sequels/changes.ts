import type { Passage } from '../../store/memory/passage'
import { type Asked, countAsked, shareAsked } from './asked'
import { addsWork, objects, reportsChange, reverses, statesSomething } from './cues'
import { type Exchange, exchangeOf, inOrder, isSpeech, isWork, saysOnlyYes } from './exchange'
import type { Pool, Trail } from './look-further'
import { isProposal } from './replies'
import { gistOf, numbersAsked, type Subject } from './subject'

/** Of the later exchanges, the one that surely changes a subject, or else those that may. */
export type Changes = { sure?: Exchange | undefined; possible: Exchange[] }

/** How plainly an exchange is about the subject, and how plainly it changes something. */
type Weight = { about: number; changes: number }
type Weighed = Weight & { turn: Passage; exchange: Exchange }

const ABOUT = { asked: 1.4, named: 0.7 }
/** A little of the question is in every turn on the same feature. */
const ASKED_POWER = 1.5
/** Another number of the same kind shows both. */
const RENUMBERED = 0.4
/** Only the last three go by wording. */
const CHANGES = {
  nextEdit: 0.6,
  laterEdit: 0.45,
  elsewhere: -0.3,
  atOnce: 0.3,
  decides: 0.45,
  reportsChange: 0.3,
  addsWork: -0.6,
}
/** Few things are changed twice, so that takes more. */
const NEEDED = { sure: { about: 0.38, changes: 0.45 }, again: { about: 0.75, changes: 0.6 } }
const POSSIBLE = { changes: 0.3, together: 0.6 }
/** Any correction has every sign of a change, so past a point they add nothing. */
const MOST_CHANGES = 0.9
/** An exchange that weighs this much of the heaviest is as likely. */
const NEARLY = 0.9
const EXCHANGES_READ = 10
/** Where more later exchanges than this touch on the subject, one of them will say "instead" by chance. */
const CROWD = { exchanges: 8, about: 0.15 }
/** A name or a value of the decision weighs this much, and a word that was only near one does not. */
const NAMES_THE_CHOICE = 0.5

/** Returns the exchanges in the pool that change what was said. Among those that are as likely, the latest wins. */
export function changesTo(trail: Trail, subject: Subject, pool: Pool, wasChanged: boolean): Changes {
  const weighed = weigh(trail, subject, pool)
  const meeting = (needed: Weight): Weighed[] =>
    weighed.filter(({ about, changes }) => about >= needed.about && changes >= needed.changes)
  const [sure] = likeliest(meeting(wasChanged ? NEEDED.again : NEEDED.sure), likelihood)
  if (sure) return isWork(sure) ? { sure, possible: [] } : { possible: [sure] }
  if (wasChanged) return { possible: likeliest(meeting(NEEDED.sure), likelihood).slice(0, 1) }
  // The plainest change may be a correction of something else, so the nearest in subject comes too.
  const possible = weighed.filter(
    ({ about, changes }) => changes >= POSSIBLE.changes && about + changes >= POSSIBLE.together,
  )
  const nearest = likeliest(possible, ({ about }) => about).slice(0, 1)
  const plainest = likeliest(possible, ({ about, changes }) => about + changes)
  return { possible: [...nearest, ...plainest.filter((each) => !nearest.includes(each)).slice(0, 1)] }
}

function likelihood({ about, changes }: Weight): number {
  return 2 * about + Math.min(MOST_CHANGES, changes)
}

/** Returns the exchanges that score best, or nearly, latest first. */
function likeliest(weighed: readonly Weighed[], score: (weight: Weight) => number): Exchange[] {
  const best = Math.max(...weighed.map(score))
  return weighed
    .filter((each) => best > 0 && score(each) >= best * NEARLY)
    .sort((a, b) => inOrder(b.turn, a.turn))
    .map(({ exchange }) => exchange)
}

function weigh({ dialogue, asked }: Trail, subject: Subject, { turns, reworks }: Pool): Weighed[] {
  const said = subject.turns.at(-1) ?? subject.turn
  const reply = dialogue.reply(said)
  // A number is seldom changed without another.
  const needsNumber = subject.quantities.length > 0 || asked.measures.length === 1
  const isOnSameFile = (paths: Passage['paths']): boolean => paths.some((path) => said.paths.includes(path))
  const weightOf = ({ origin, paths }: Passage, read: readonly Passage[]): Weight => {
    const gists = read.map((turn) => gistOf(asked, turn))
    const text = gists.join('\n')
    const renumbered = isRenumbered(asked, subject, text) ? RENUMBERED : 0
    const words =
      ABOUT.asked * shareAsked(asked, gists, paths) ** ASKED_POWER +
      ABOUT.named * shareNamed(asked, subject, gists)
    const lacksNumber = needsNumber && numbersAsked(asked, text).length === 0
    const edit = origin === reworks[0] ? CHANGES.nextEdit : reworks.includes(origin) ? CHANGES.laterEdit : 0
    const isElsewhere = !renumbered && said.paths.length > 0 && !isOnSameFile(paths)
    const changes =
      renumbered + (isElsewhere ? CHANGES.elsewhere : edit) + (origin === reply?.origin ? CHANGES.atOnce : 0)
    return lacksNumber ? { about: words / 2, changes: changes / 2 } : { about: words + renumbered, changes }
  }
  const later = turns
    .filter((turn) => isSpeech(turn) && inOrder(turn, said) > 0 && turn.origin !== said.origin)
    .map((turn) => ({ turn, ...weightOf(turn, [turn]) }))
    .sort((a, b) => b.about + b.changes - a.about - a.changes || inOrder(b.turn, a.turn))
    .filter(({ turn }, at, all) => all.findIndex((each) => each.turn.origin === turn.origin) === at)
  const isCrowded = later.filter(({ about }) => about >= CROWD.about).length > CROWD.exchanges
  const standsOut = ({ turn, about, changes }: (typeof later)[number]): boolean =>
    changes > 0 ||
    about >= NEEDED.again.about ||
    isOnSameFile(turn.paths) ||
    shareNamed(asked, subject, [gistOf(asked, turn)]) >= NAMES_THE_CHOICE
  return (isCrowded && !needsNumber ? later.filter(standsOut) : later)
    .slice(0, EXCHANGES_READ)
    .map(({ turn }) => {
      // The words that change a thing need not name it: the other side of the exchange may do that.
      const exchange = exchangeOf(dialogue, turn)
      const { about, changes } = weightOf(turn, exchange.turns)
      return {
        turn,
        exchange,
        about,
        changes: changes + wordingOf(asked, exchange, turn.origin === reply?.origin),
      }
    })
}

function shareNamed(asked: Asked, { words }: Subject, texts: readonly string[]): number {
  const said = texts.map(asked.termsOf)
  let named = 0
  for (const [stem, weight] of words) if (said.some((terms) => terms.has(stem))) named += weight
  return Math.min(1, named)
}

/** Returns whether a text has another number of the same kind. "6 dropped frames" is no new page size. */
function isRenumbered(asked: Asked, { quantities }: Subject, text: string): boolean {
  return numbersAsked(asked, text).some(
    ({ measure, amount, of }) =>
      !quantities.some((old) => old.amount === amount) &&
      quantities.some(
        (old) => old.measure === measure && (!of || of === old.of || countAsked(asked, of) > 0),
      ),
  )
}

function wordingOf(asked: Asked, { request, closing, turns }: Exchange, isReply: boolean): number {
  const said = request?.text ?? ''
  const isAgreed = turns.some((turn, at) => saysOnlyYes(turn) && turns.slice(0, at).some(isProposal))
  const decides = isAgreed || reverses(said) || (isReply && objects(said))
  const reports = closing !== undefined && reportsChange(gistOf(asked, closing))
  return (
    CHANGES.decides * Number(decides) +
    CHANGES.reportsChange * Number(reports) +
    CHANGES.addsWork * Number(addsWork(said) || !(decides || reports || statesSomething(said)))
  )
}
