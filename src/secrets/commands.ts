import type { Label } from './labels'
import { lead, matchesIn, type Scan } from './scan'
import { matchesOf, movedBy, type Span, valueAt, valuesAfter } from './span'
import { isLiteral, looksIssued, looksMadeOfWords, looksMixed } from './values'

/** A flag means a password only to some programs: `-p` is also a port, or a parent folder. */
const FLAGS: Readonly<Record<string, RegExp>> = {
  'curl http https xh':
    / (?:-[a-zA-Z]{0,4}[uU] ?|-a |--(?:proxy-)?(?:user|auth)[ =])["']?[^\s:"']{0,128}:(?!\/\/)/g,
  'mysql mysqldump mysqladmin mysqlimport mysqlsh mariadb mariadb-dump 7z 7za unrar': / -p/g,
  sshpass: /(?<=^sshpass(?: -\w)?) -p ?/g,
  'mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell': / -p /g,
  'docker podman nerdctl helm oc az cf skopeo': / -p (?<= login\b.{0,200} -p )/g,
  'sqlcmd bcp osql mosquitto_pub mosquitto_sub ipmitool zip unzip': / -P ?/g,
  'redis-cli valkey-cli': / (?:-a|--pass|AUTH(?: \w+(?= \S))?) /g,
  'ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd': / -w /g,
  'smbclient rpcclient': / (?:-U ?|--user[ =])["']?[^\s%]{1,128}%/g,
  'sqlplus expdp impdp': / \w{1,64}\/(?=\S{1,128}@)/g,
  lftp: / -u ["']?[^\s,]{1,128},/g,
  openssl: / (?:-pass(?:in|out|word)? ["']?pass:|-k )/g,
  'keytool jarsigner': / -(?:src|dest)?(?:store|key)pass /g,
  htpasswd: /^htpasswd -\w*b\w* (?:-\w+ )*(?:\S*[/.]\S* )?\S+ /g,
  rabbitmqctl: / (?:add_user|change_password|authenticate_user) \S+ /g,
  nmcli: / (?:password|wifi-sec\.psk) /g,
  net: /^net (?:use .{0,200}\/user:\S+|user \S+) (?![/*])/g,
  mc: /^mc alias set \S+ \S+ \S+ /g,
  'ConvertTo-SecureString': /^\S+ (?:-String )?(?=["'])/g,
}
const FLAG_OF = new Map(
  Object.entries(FLAGS).flatMap(([programs, flag]) =>
    programs.split(' ').map((name) => [name, flag] as const),
  ),
)
const PROGRAM = lead(
  [...FLAG_OF.keys()].map((name) => `${name}[ .]`),
  new RegExp(`\\b(${[...FLAG_OF.keys()].join('|')})(?:\\.exe)? `, 'y'),
)
/** Up to a pipe, the next command or the end of the line, unless a backslash carries it on. */
const ARGUMENTS = /(?:\\\r?\n|(?! (?:\||&&|;) )[^\n`]){0,600}/y

/** `echo` gives a password to a program that reads one. */
const PIPED = lead(
  ['echo', 'printf'],
  /(?:echo|printf) (?:-n )?(?:["']?\w{1,64}:(?=[^\n|]{1,256}\| ?(?:sudo )?chpasswd)|(?=[^\n|]{1,256}\|[^\n|]{0,200}(?:sudo -S|-stdin|--with-token|secret (?:set|put|create))))/y,
)
/** A setting is given as a name and then a value. This is matched at the label that the name ends in. */
const SETTING = /(?= )(?<=(?: set|setx|setenv|ENV)(?: -\w{1,8})? \S{1,80}) (?:(?:-b|--body|--value) )?/y

/** Returns the passwords and keys that are given to programs on a command line. */
export function findCommandPasswords(scan: Scan, labels: readonly Label[]): Span[] {
  const { text } = scan
  const programs = matchesIn(scan, PROGRAM)
  const given = programs.flatMap(({ 1: name = '', index: offset }, at) => {
    // An argument may be a program's name too, as in `mysql -h mysql`, so a few are read past.
    ARGUMENTS.lastIndex = 0
    const line = ARGUMENTS.exec(text.slice(offset, programs[at + 4]?.index))?.[0] ?? ''
    return movedBy(
      offset,
      valuesAfter(matchesOf(FLAG_OF.get(name) as RegExp, line), 'password', ({ text }) => isLiteral(text)),
    )
  })
  return [
    ...given,
    ...valuesAfter(matchesIn(scan, PIPED), 'password', ({ text }) => isLiteral(text)),
    ...labels.flatMap((label) => findSetting(text, label)),
  ]
}

function findSetting(text: string, { word, end, isPassword }: Label): Span[] {
  SETTING.lastIndex = end
  const value = SETTING.test(text) && valueAt(text, SETTING.lastIndex)
  if (!value) return []
  const isChosen =
    (isPassword || /secret/i.test(word)) && (looksMixed(value.text) || looksMadeOfWords(value.text, 2))
  const isIssued = value.text.length >= 20 && looksIssued(value.text)
  return isChosen || isIssued ? [{ start: value.start, end: value.end, rule: 'assigned-secret' }] : []
}
