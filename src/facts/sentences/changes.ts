/** One clause, with the words that announce a change taken out. */
export type Announcement = {
  /** What holds now, as a plain clause. Where the wording has no verb left, it gets "became", or "became in" for a move. */
  holds: string
  /** What the clause says no longer holds, such as the X of "from X to Y". */
  dropped: string
  /** Whether it says that something changed. */
  changed: boolean
}

/** Of a long text only the start is compared; this also bounds the patterns below. */
const MOST_CLAUSES = 12
const LONGEST_CLAUSE = 300

const CLAUSE_END =
  /(?<!\b(?:[A-Z]|Dr|Mrs?|Ms|St|Jr|vs|e\.g|i\.e|Inc))[.!](?:\s+|$)|(?<=\?)\s|[;\n]|\s[—–-]\s|,? but |, (?=(?:use|it|they|we) )/
/** A sentence that takes back its own change announces none. */
const UNDONE =
  /(?<=^|[.!?] |\n)(?:(?![.!?] ).){1,300}? (?:but|and|then) (?:then |later )?(?:we )?(?:have |had to )?(?:(?:reverted|revert|undid) (?:it|that|this)\b|reverted(?=[.,]|$)|roll(?:ed)? (?:(?:it|that|this) back|back(?=[.,]|$)))(?:(?![.!?] ).)*/g
const REASON =
  /(?:,? (?:because|since|so that|due to|in order to|to avoid|to keep|to save)|, (?:so|which(?!.* only)|as|after)) .*/
const NOW =
  /\b(?:from now on|going forward|these days|nowadays|[Aa]s of [\w -]{1,20}(?:,|$)|as of \w+|(?<![.\w-]|for )(?:now|Now(?=,| [a-z])|NOW)(?![.(-]\w)|[Aa]ctually|any ?more|instead(?! of))(?:,(?! not))?|^(?:[Cc]orrection|[Uu]pdated?|UPDATE|[Cc]hanged?|From now on|Going forward)[:,]/g
const FORMERLY = /[(,] ?(?:it )?(?:was|previously|formerly|used to be|(?:up|down|changed) from) ([^(),]+)\)?/
const WHEN_IT_CHANGED =
  / (?:(?:last|this) (?:week|month|year|sprint|quarter)|yesterday|today|recently|after the .*|(?:in|on) (?:\d{4}[\d-]*|Q\d|January|February|March|April|May|June|July|August|September|October|November|December)(?: \d+)?)\b/g

/** "Files are moved to the archive" is a routine, not news. */
const PAST = String.raw`(?<!\b(?:is|are|be|gets?) )\b`
const MOVED = `${PAST}(?:moved|switched|migrated|changed|upgraded|downgraded|updated|bumped|raised|lowered|increased|decreased|reduced|extended|shortened|cut|renamed|ported|relocated|rewritten|rewrote|converted|reverted|transferred|rolled back|went back)(?: over| back| up| down)?\\b`
const ENDED = '(?:dropped|removed|deleted|retired|abandoned|deprecated|decommissioned|discontinued|ditched)'
const TAIL = '(?<tail> (?:for|in|on|as|when|from) .*)?$'
const pattern = (source: string): RegExp => new RegExp(source, 'i')

/** Tried in order. `head` and `thing` say what changed, `old` what it was, and `next` what it is. */
const CHANGES: readonly RegExp[] = [
  `^(?<head>.*?)${MOVED}(?<thing>.*?) to (?<next>.+?) from (?<old>.+?)${TAIL}`,
  `^(?<head>.*?)${MOVED}(?<thing>.*?) (?:away from|from|off of|off|out of) (?<old>.+?)(?: (?:to|onto|into) (?<next>.+?))?${TAIL}`,
  `^(?<old>.+?) (?:was|were|has been|have been|got) (?:(?:replaced|superseded|renamed) (?:by|with|to)|${ENDED} in favou?r of) (?<next>.+?)${TAIL}`,
  `^(?<head>.*?)${PAST}(?:replaced|swapped(?: out)?|renamed|${ENDED}) (?<old>.+?) (?:with|by|to|in favou?r of) (?<next>.+?)${TAIL}`,
  `^(?<head>.*?)${PAST}(?:swapped(?: out)?|dropped|ditched|left) (?!support )(?<old>.+?) for (?<next>.+?)${TAIL}`,
  `^(?<next>.+?) (?:replaces|supersedes|${PAST}replaced) (?<old>.+?)${TAIL}`,
  `^(?<head>.*?)${MOVED}(?<thing>.*?)(?: over| back)? (?:to|onto|into) (?<next>.+?)${TAIL}`,
  `^(?<head>.*?)${PAST}(?:rewritten|rewrote)(?<thing>.*?) in (?<next>.+?)${TAIL}`,
  `^(?<old>.+?) (?:(?:was|were|has been|have been|got) ${ENDED}|(?:is|are) (?:gone|deprecated|obsolete|retired))${TAIL}`,
  `^(?<head>.*?)${PAST}(?:${ENDED}|stopped|got rid of) (?:using |supporting |support for )?(?<old>.+?)(?<tail> (?:for|in|from) .*)?$`,
].map(pattern)
const MAY_BE_CHANGE = /ed\b|replaces|supersedes|rewr|gone|obsolete|\bcut\b|back|rid of|left/i
const CONTRAST = pattern(
  `^(?<head>.+?)(?:,? instead of|,? rather than|,? in place of|, not|, no longer) (?<old>.+?)${TAIL}`,
)

/** Returns a text's clauses without the reasons that they give, which claim nothing about today. */
export function splitClauses(text: string): string[] {
  return text
    .slice(0, MOST_CLAUSES * LONGEST_CLAUSE)
    .normalize('NFKC')
    .replaceAll('’', "'")
    .replace(/\bcan't/gi, 'cannot')
    .replace(/\bwon't/gi, 'will not')
    .replace(/n't\b/gi, ' not')
    .replace(/'(ve|re|ll)\b/g, (_, short) => ({ ve: ' have', re: ' are' })[short as string] ?? ' will')
    .replace(/[`"“”*]/g, '')
    .replace(UNDONE, '')
    .split(CLAUSE_END)
    .map((clause) => clause.slice(0, LONGEST_CLAUSE).replace(/\s+/g, ' ').replace(REASON, '').trim())
    .filter(Boolean)
    .slice(0, MOST_CLAUSES)
}

/** Returns what a clause says holds now, and what it says is over. */
export function readAnnouncement(clause: string): Announcement {
  const former = FORMERLY.exec(clause)?.[1] ?? ''
  const plain = clause.replace(FORMERLY, '')
  const unmarked = plain.replace(NOW, '')
  const text = unmarked.replace(/\s+/g, ' ').trim()

  const contrast = CONTRAST.exec(text)?.groups
  if (contrast)
    return { holds: `${contrast.head}${contrast.tail ?? ''}`, dropped: contrast.old ?? '', changed: true }
  // "We have not moved off Redis" announces nothing.
  if (MAY_BE_CHANGE.test(text) && !/\b(not|never)\b/i.test(text)) {
    const undated = text.replace(WHEN_IT_CHANGED, '')
    for (const change of CHANGES) {
      const groups = change.exec(undated)?.groups
      if (!groups) continue
      const { head = '', thing = '', old = former, next = '', tail = '' } = groups
      const subject = `${head} ${thing}`.replace(/\b(?:was|were|has|have|had|been|got)\b/g, '')
      const link = next && /\b(?:moved|relocated|migrated)\b/i.test(undated) ? 'in ' : ''
      return { holds: `${subject} became ${link}${next || 'nothing'}${tail}`, dropped: old, changed: true }
    }
  }
  const holds = text.replace(/\bno longer\b/i, 'not')
  return { holds, dropped: former, changed: former !== '' || unmarked !== plain || holds !== text }
}
