const WE =
  '(?:we|i|you|they|claude|codex|the (?:last |previous |other )?(?:agent|session)|(?:the )?work|things)'
const ASKS = [
  `where (?:did|do|had|have|has) ${WE} (?:last )?(?:leave (?:off|it|things)|left (?:off|it|things)|stop(?:ped)?|g[eo]t (?:up )?to|end(?:ed)?(?: up)?)`,
  `where ${WE} (?:left off|stopped|got to)`,
  'where (?:were|was|are|am) (?:we|i)(?: at| up to)?(?= *(?:$|[?.!,]|on |with |yesterday|last |before ))',
  `what (?:was|were|have|had|am|are) ${WE} (?:been |last )?(?:doing|working on|up to|in the middle of)`,
  `what (?:did|have) ${WE} (?:last )?(?:do|done|work(?:ed)? on|get done)(?= *(?:$|[?.!,]|yesterday|last |today|this |on \\d|\\w+ \\w+ ago))`,
  `what(?:'s| is| was| remains)(?: still)? (?:left(?: to do| unfinished)?|unfinished|in progress|outstanding|next|to do)(?= *(?:$|[?.!,]|on |with |from |here))`,
  `what (?:was|is) the last (?:thing|task) ${WE} (?:did|worked on|(?:was|were) (?:doing|working on))`,
  'what happened (?:in )?(?:the |my |our )?(?:last|previous) (?:session|time)',
  '(?:recap|summari[sz]e) (?:of )?(?:the |my |our )?(?:last|previous) session',
  '^(?:any |the |my )?(?:unfinished (?:work|tasks?)|open to-?dos|(?:last|previous) session)(?=[?.! ]*$)',
  'catch me up',
]
const RESUMES = new RegExp(`\\b(?:${ASKS.join('|')})\\b`, 'i')

/** Returns the rest of a question that asks where work stopped, or undefined for any other question. */
export function readResumeQuestion(question: string): string | undefined {
  // Every search comes through here, and few need the long pattern compiled.
  if (
    question.length > 200 ||
    !/where|what|session|unfinished|open to|catch me/i.test(question) ||
    !/\b(?:we|i|you|me|they|left|next|session|stop|leave|to-? ?dos?|unfinished|progress|outstanding|time|doing|working)\b/i.test(
      question,
    )
  )
    return undefined
  const text = question.replaceAll('’', "'")
  return RESUMES.test(text) ? text.replace(RESUMES, ' ') : undefined
}
