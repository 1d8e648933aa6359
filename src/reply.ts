export const SOURCE_KINDS = ['commit', 'session', 'file', 'symbol', 'fact'] as const
export type SourceKind = (typeof SOURCE_KINDS)[number]

export type AnswerSource = {
  kind: SourceKind
  /** The full sha, the host's session id, `path:line`, or the fact's id. */
  ref: string
  /** How to cite it to a person. */
  label: string
  at: string
  /** Who committed it, said it or wrote it down. */
  author?: string
  /** The agent host that a session ran in. */
  host?: string
  /** For a commit that the current branch lacks: a branch that has it. */
  branch?: string
  /** For a commit of a branch that was squashed: the sha of the squash. */
  squashedInto?: string
  /** For a teammate's answer: their address, and the repo of theirs that it is from. */
  owner?: string
  repo?: string
}

/** What a fact cites. `ref` is `path[:lines]`, `path#symbol`, a sha, a turn's or fact's id, or a URL. */
export type Evidence = { kind: SourceKind | 'url'; ref: string }

/** Evidence that is not where a fact says. Lines that are `lost` give way to their file, and what is `gone` to nothing. */
export type Move = { from: Evidence; fate: 'moved' | 'lost' | 'gone'; to?: Evidence }

/** What a turn is to an answer: what was said to it, something that may change it, or something that it changed. */
export type Bearing = 'reply' | 'change' | 'earlier'

export type Answer = {
  id: string
  /** Verbatim: the whole passage, or the best window of a long one. */
  text: string
  paths: string[]
  source: AnswerSource
  /** The session turn that says why a commit was made, or the commit that followed a turn. */
  linked?: Answer
  evidence?: Evidence[]
  /** Set on a fact whose evidence has changed, gone or been retired; `staleReason` says which. */
  stale?: true
  staleReason?: string
  /** The ids of current facts that may contradict this one. */
  conflictsWith?: string[]
  /** The ids of teammates' later facts that correct this one. */
  disputedBy?: string[]
  /** Set on a teammate's fact that an agent wrote, and no person has approved. */
  unreviewed?: true
  /** From `show` and `read`, what came just before and after. From a search, the turns that bear on it. */
  before?: Answer[]
  after?: Answer[]
  /** Set on those turns, and as `earlier` on an answer that a better one changed. */
  bearing?: Bearing
  /** The other agent who holds a path that it rests on. */
  heldBy?: string
}

/** Another's claim that is in the way, or that an answer rests on. `paths` is where the two meet. */
export type Held = { topic: string; by: string; until: string; paths?: string[] }

/** Another agent went past the caller's claim. The reason is left out if it is private. */
export type Override = { topic: string; by: string; reason?: string }

/** What any result may tell its caller besides. */
export type News = { overrides?: Override[] }

export type ReplyStatus = 'answered' | 'nothing' | 'withheld' | 'not_shared' | 'unreachable'

export type Reply = News & {
  status: ReplyStatus
  answers: Answer[]
  held: Held[]
  /** Why there is no answer, in words. */
  message?: string
  /** Set when the memory has not yet read everything new in the repo. */
  behind?: true
  /** Set when no answer has much of the question, so other wordings may do better. */
  weak?: true
  /** What to read next, when a file did not fit. */
  next?: string
  /** The joined owners that it was put to, if more than one. */
  asked?: string[]
  /** The owners, or repos of theirs, that gave no reply and may know more. */
  unanswered?: string[]
  /** From each joined owner who replied: their signed word for it. */
  receipts?: object[]
}

/** Returns the answers of a reply with those that they carry. */
export function everyAnswer(answers: readonly Answer[]): Answer[] {
  return answers.flatMap((answer) => [
    answer,
    ...(answer.linked ? [answer.linked] : []),
    ...(answer.before ?? []),
    ...(answer.after ?? []),
  ])
}

/** Returns the reply with every answer changed, those that they carry included. */
export function withAnswers<Result extends Reply>(reply: Result, change: (answer: Answer) => Answer): Result {
  const changed = ({ linked, before, after, ...answer }: Answer): Answer => ({
    ...change(answer),
    ...(linked && { linked: changed(linked) }),
    ...(before && { before: before.map(changed) }),
    ...(after && { after: after.map(changed) }),
  })
  return { ...reply, answers: reply.answers.map(changed) }
}

/** Returns the answers that `keep` gives back, as it gives them. Those that an answer carries pass through it too. */
export function keepAnswers(
  answers: readonly Answer[],
  keep: (answer: Answer) => Answer | undefined,
): Answer[] {
  return answers.flatMap((answer) => {
    const kept = keep(answer)
    if (!kept) return []
    const { linked: _, ...own } = kept
    const { linked, before, after } = answer
    const [link] = keepAnswers(linked ? [linked] : [], keep)
    return {
      ...own,
      ...(link && { linked: link }),
      ...(before && { before: keepAnswers(before, keep) }),
      ...(after && { after: keepAnswers(after, keep) }),
    }
  })
}

/** Returns the reply with the source of every answer changed. */
export function withSources<Result extends Reply>(
  reply: Result,
  change: (source: AnswerSource) => AnswerSource,
): Result {
  return withAnswers(reply, (answer) => ({ ...answer, source: change(answer.source) }))
}

/** Returns the one reply for everyone who has no live grant, whatever the reason. */
export function notShared(): Reply {
  return { status: 'not_shared', answers: [], held: [], message: 'Nothing shared with you.' }
}

/** Returns the reply that carries these answers, or says `whenNone`. */
export function replyWith(answers: Answer[], whenNone: string): Reply {
  return answers.length > 0
    ? { status: 'answered', answers, held: [] }
    : { status: 'nothing', answers, held: [], message: whenNone }
}
