import type { Label } from './labels'
import type { Span } from './span'
import { isPlaceholder, looksRandom } from './values'

const NAME = /^(?:pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|credentials?)$/i
const PASSWORD_NAME = /(?:pass(?:word|wd|phrase)|(?:[_.-]|require)(?:pass|pwd))$/i
const KEY_NAME = /(?:api|access|secret|private|auth|signing|encryption|master|license|account|app)[_. -]?key/i
/** Tokens that name a page of results or a coin give access to nothing. */
const HARMLESS_NAME = /(?:page|next|continuation|cancel|cursor|sync|public|publishable)[_.-]?(?:token|key)$/i

/** What may stand between a name and its value: `=`, `": `, `: string = `, `>`, ` is `, or a space. */
const LINK =
  /(?:["'`\]*\\]{0,3}[ \t]{0,40}(?::[ \t]?&?\w{1,12}[ \t]?=|:=|=>|[:=])(?![=:])(?:\*\* )?[ \t]{0,40}|>|(?: (?:for|of|on|to)(?: [\w.@-]{1,40}){1,4})? (?:is(?: now)?|was|(?:set |changed )?to):? | )/y
const VALUE = /\\?(["'`])((?:(?!\1)[^\n\\]|\\[^\n"']){1,512})\\?\1|[^\s"'`<\\]{1,512}/y
const CODE = /^[&*!@(]*[a-z_$][\w$]*(?:(?:\??\.|->|::)[a-z_$]|[([])|^[-/~.({[]|:\/\//i

type Assignment = { name: string; link: string; value: string; quoted: boolean; next: string }

/** Returns the values given to names such as `password` and `API_KEY`, in code, config or prose. */
export function findAssignedSecrets(text: string, labels: readonly Label[]): Span[] {
  const spans: Span[] = []
  for (const { word, end: nameEnd } of labels) {
    LINK.lastIndex = nameEnd
    const link = LINK.exec(text)?.[0]
    if (link === undefined || !NAME.test(word)) continue
    if (/^key$/i.test(word) && !KEY_NAME.test(text.slice(Math.max(0, nameEnd - 40), nameEnd))) continue
    const name = /(?:(?:api|access|secret) )?[\w.-]*$/i.exec(
      text.slice(Math.max(0, nameEnd - 40), nameEnd),
    )?.[0]
    if (!name || !namesSecret(name)) continue
    VALUE.lastIndex = nameEnd + link.length
    const found = VALUE.exec(text)
    if (!found) continue
    const quoted = found[2] !== undefined
    const value =
      found[2] ?? found[0].replace(/&\w+=.*|;[A-Z][a-z]+(?:=.*)?$|;\w+=.*/, '').replace(/[.,;:)\]]{1,4}$/, '')
    const start = found.index + found[0].indexOf(value, quoted ? 1 : 0)
    const end = start + value.length
    if (isSecret({ name, link, value, quoted, next: text.charAt(end) }))
      spans.push({ start, end, rule: PASSWORD_NAME.test(name) ? 'password' : 'assigned-secret' })
  }
  return spans
}

function namesSecret(name: string): boolean {
  if (HARMLESS_NAME.test(name)) return false
  return PASSWORD_NAME.test(name) || KEY_NAME.test(name) || /(?:secret|token|credentials?)$/i.test(name)
}

function isSecret(assignment: Assignment): boolean {
  const { name, link, value, quoted } = assignment
  if (value.length < 6 || isPlaceholder(value) || /^0x[\da-f]{40}$/i.test(value)) return false
  if (/^(?:\.{0,2}\/|~\/|\w+:\/\/)[\w./-]*$/.test(value) && !looksRandom(value)) return false
  const isPassword = PASSWORD_NAME.test(name)
  // A space alone links a flag or a directive to its value; in prose it links any two words.
  if (link === ' ' && !/^--|requirepass$/.test(name))
    return isPassword && !CODE.test(value) && isStrong(value)
  if (!quoted && CODE.test(value) && !isStrong(value) && !/^[\w.+/=-]{32,}$/.test(value)) return false
  if (!quoted && /^[\w$.]+[([]/.test(value)) return false
  if (isPassword || /secret(?:_?key)?$/i.test(name)) return isChosenByPerson(assignment) || looksRandom(value)
  return looksRandom(value) || (/^[A-Z_\d]+$/.test(name) && /^(?=.*\d)(?=.*[a-z])\S{12,}$/.test(value))
}

function isStrong(value: string): boolean {
  return value.length >= 8 && [/[a-z]/, /[A-Z]/, /\d/, /^[^\s()]+$/].every((kind) => kind.test(value))
}

/** A password need not look random, so the way it is written must show that it is a literal. */
function isChosenByPerson({ name, link, value, quoted, next }: Assignment): boolean {
  if (/\s/.test(value)) return /phrase$/i.test(name) && !/pass|enter/i.test(value)
  const isMixed = /\p{L}/u.test(value) && /\d|\w[!#%^&*@$+?]|[!#%^@]\w/.test(value)
  // `password: 'user_password'` and `SECRET = 'JWT_SECRET'` name a field or a variable.
  if (!isMixed && (/pass|secret|pwd/i.test(value) || /^[A-Z]+(?:_[A-Z]+)+$/.test(value))) return false
  if (/^(?:sha|md|utf|base|aes|argon|pbkdf|u?int|bytes)-?\d+\w{0,2}$/i.test(value)) return false
  const isProse = /^ [a-z]|^ $/.test(link)
  if (quoted) return isMixed || (!isProse && PASSWORD_NAME.test(name))
  if (/^[A-Z_\d]+$/.test(name) && (link === '=' || link === ': ') && !/[,;)]/.test(next)) return true
  const isVariable = /^[a-z_]\w*$/i.test(value) && !isProse && link !== '=' && /[,;)]/.test(next)
  return isMixed && !isVariable
}
