/** A quotation is somebody else's words, a message to print or a name. Each counts as one noun. */
const QUOTED = /"[^"]*"|“[^“”]*”|`[^`]*`/g

/** One spelling for each word, so that no form needs to know them all. */
const SPELLINGS: [RegExp, string][] = [
  [/’/g, "'"],
  [/\*\*|__|[.!? ]+$/g, ''],
  [/\b(?:can'?t|cannot)\b/g, 'can not'],
  [/\bwon'?t\b/g, 'will not'],
  [/\b(do|does|did|is|are|was|has|have|must|should|would|could)n'?t\b/g, '$1 not'],
  [/\b(it|that|there|here|what)'s\b|\b(that)s\b/g, '$1$2 is'],
  [/\bi'?m\b/g, 'i am'],
  [/'re\b/g, ' are'],
  [/'ve\b/g, ' have'],
  [/'ll\b/g, ' will'],
  [/'d\b/g, ' would'],
  [/\bnever, ever,?/g, 'never'],
  [/\bu\b/g, 'you'],
  [/\bur\b/g, 'your'],
  [/\bshu?l?d\b/g, 'should'],
  [/\bb4\b/g, 'before'],
  [/\bw\/o\b/g, 'without'],
  [/\bno[- ]one\b/g, 'nobody'],
]

/** What follows is what a program or a document says, or how a feature is to behave. */
const REPORTED =
  /\b(?:(?<!(?:policy|legal|security|guide) )(?:says|said(?<!\b(?:i|we) said))|docs say|complains|claims|warns|prints|ensures|guarantees|make it so|so that|check (?:so|why|whether|if)|wonder(?:ing)?)\b.*/

const BREAK =
  /[,:;.!?](?: |$)|\n|[()—–]| --? | (?=(?:and|but|so|or|please|pls|because|cos|cuz|since|otherwise) )/
const LEAD_IN =
  /^(?:(?:also|oh|ok|okay|btw|fyi|and|but|so|or|no(?= (?:do not|never))|please|pls|plz|kindly|just|then|again|seriously|honestly|actually|hey|yeah|let'?s|try to|(?:can|could|would|will) (?:you|we)|do not forget to|i (?:need|want) you to)(?: |$))+/

/** Returns what a sentence says in the person's own voice, in lower case and with contractions spelled out. */
export function ownWords(sentence: string): string {
  const lower = sentence.replace(QUOTED, 'x').toLowerCase()
  return SPELLINGS.reduce((words, [from, to]) => words.replace(from, to), lower).replace(REPORTED, '')
}

/** Cuts `ownWords` into clauses, without the words that only lead in, so that a command begins with its verb. */
export function clausesOf(words: string): string[] {
  return words
    .split(BREAK)
    .map((clause) => clause.trim().replace(LEAD_IN, ''))
    .filter(Boolean)
}
