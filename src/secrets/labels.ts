import { lead, matchesIn, type Scan } from './scan'

const listOf = (list: string): string[] => list.trim().split(/\s*[,\n]\s*/)

/** What people call a password, as patterns to be matched in any letter case. */
const PASSWORD_LABELS = listOf(`
  pass(?:word|wd|phrase|code|wort|ord)?, pwd?, psk, kennwort, mot de passe, mdp, contrase[ñn]a, senha, palavra-passe
  wachtwoord, l[öo]senord, adgangskode, salasana, has[łl]o, heslo, jelszó, parola, [şs]ifre, mật khẩu, kata sandi
  парол[ьяеі], κωδικός, סיסמה, كلمة (?:ال)?(?:مرور|سر), رمز عبور, पासवर्ड, รหัสผ่าน
  密[码碼], 口令, パスワード, 暗証番号, 비밀번호, 비번, 암호, 패스워드`)

/** What people call a key that a service issued. */
const KEY_LABELS = listOf(`
  secret, token, key(?:_base)?, credentials?, schlüssel, clé, jeton, clave, chave, chiave, sleutel, klucz, anahtar
  ключ, токен, 密[钥鑰], 秘钥, 金鑰, 令牌, キー, トークン, シークレット, 토큰, 키`)

/** Keys that are public, or that name a record and open nothing. */
export const HARMLESS_KEY =
  /(?:pub|public|publishable|site|cache|partition|sort|primary|foreign|row|object|storage|idempotency|websocket|gpg|pgp|host|page|next|continuation|cancel|cursor|sync)[_. -]?(?:key|token)$/i

/** The ending is a language's "the" or "its", as in "lösenordet" and "şifresi". */
const LABEL = lead(
  [...PASSWORD_LABELS, ...KEY_LABELS],
  new RegExp(`(?:(${PASSWORD_LABELS.join('|')})|${KEY_LABELS.join('|')})(?:et|si|m)?(?![a-z\\d_])`, 'iy'),
)
const ENDS_IN_PASSWORD = new RegExp(`(?:${PASSWORD_LABELS.join('|')})$`, 'i')
const ENDS_IN_KEY = new RegExp(`(?:${KEY_LABELS.join('|')})$`, 'i')

/** Returns what a field of this name holds, if it is a credential. */
export function heldBy(name: string): 'password' | 'key' | undefined {
  // "Bypass" and "compass" are no passes, and `PWD` is a folder.
  if (/[a-z](?:pass|pw)$|^(?:OLD)?PWD$/.test(name)) return undefined
  if (ENDS_IN_PASSWORD.test(name)) return 'password'
  return ENDS_IN_KEY.test(name) && !HARMLESS_KEY.test(name) ? 'key' : undefined
}

/** A word for a password or a key, perhaps as the end of a longer name. */
export type Label = { word: string; start: number; end: number; isPassword: boolean }

/** Returns the labels in a text. Several rules start from them, and so share one reading of it. */
export function findLabels(scan: Scan): Label[] {
  return matchesIn(scan, LABEL).map(({ 0: word, 1: password, index }) => ({
    word,
    start: index,
    end: index + word.length,
    isPassword: password !== undefined,
  }))
}
