import { stemmer } from 'stemmer'

/** Short forms that programmers use for a word. */
const SHORT_FORMS = `
  app application, arg argument, async asynchronous, attr attribute, auth authentication authorization,
  char character, cmd command, config conf cfg configuration, conn connection, ctx context, db database,
  dep dependency, dev development, dir directory folder, doc documentation, env environment, err error,
  fn func function, i18n internationalization, impl implementation, info information, init initialize,
  js javascript, k8s kubernetes, len length, lib library, max maximum, mem memory, min minimum, msg message,
  num number, param parameter, perf performance, pkg package, postgres postgresql pg, prod production,
  ref reference, regex regexp, repo repository, req request, res response, spec specification, stat statistics, str string,
  sync synchronize, temp tmp temporary, ts typescript, var variable, wasm webassembly`

/** Words that stand for one another in talk about software. */
const SYNONYMS = `
  add introduce, remove delete drop, fix repair, bug defect, wrong incorrect, fail error, crash panic,
  build compile, deploy release ship, flag option, limit cap, fast quick, slow sluggish, start begin,
  stop halt, choose chose chosen pick, switch migrate, upgrade bump update, disable skip, store storage,
  parallel concurrent, expire ttl lifetime, secret credential, check verify validate, print output, email mail,
  big large huge, small tiny, several multiple, whole entire, empty blank, old legacy obsolete, invalid malformed,
  allow permit, reject refuse deny, ignore skip, hide hidden conceal, show display, keep retain preserve, create make,
  change modify, rename alias, find locate lookup, search match, fetch retrieve, save persist, send emit, throw raise,
  hang block deadlock stall, leak unfreed, abort cancel terminate, exit quit, kill terminate, close disconnect, retry reattempt,
  shrink trim truncate, grow expand, split separate, merge combine join, sort order, copy clone duplicate, clear flush reset,
  escape quote, strip trim, convert transform, parse decode, compress gzip zip, evict purge, iterate scan traverse walk,
  worker thread, replica follower slave secondary, primary leader master, ram memory, url link uri, address ip,
  setting config, default fallback, warn warning, speed perf, body payload, login signin, logout signout, timeout deadline,
  mac macos darwin osx, colour color, newline linebreak, whitespace space, symlink symbolic, executable binary,
  terminal tty console, count number, size length, prefix leading, suffix trailing, vulnerability security cve, credential password`

/** Forms that a stemmer cannot join. */
const IRREGULAR = `
  buy bought, break broke broken, bring brought, build built, catch caught, child children, find found,
  give gave given, go went gone, hide hid hidden, keep kept, leave left, lose lost, meet met, pay paid,
  person people, run ran, see saw seen, sell sold, send sent, spend spent, take took taken, throw threw thrown,
  write wrote written, index indices`

const TABLES = [
  [SYNONYMS, 0.6],
  [SHORT_FORMS, 0.9],
  [IRREGULAR, 0.9],
] as const
const GROUPS = TABLES.flatMap(([table, nearness]) => table.split(',').map((group) => ({ group, nearness })))
const ALL = TABLES.map(([table]) => table).join()

/** Returns the stems that may stand for this one, each with how nearly it means the same, from 0 to 1. */
export function synonymsOf(stem: string): Map<string, number> {
  const synonyms = new Map<string, number>()
  // A stem keeps all but its last letter from the word, which spares stemming every group.
  const start = ` ${stem.slice(0, Math.max(2, stem.length - 1))}`
  for (const { group, nearness } of ALL.includes(start) ? GROUPS : []) {
    const stems = group.includes(start) ? group.trim().split(/\s+/).map(stemmer) : []
    if (stems.includes(stem)) for (const other of stems) if (other !== stem) synonyms.set(other, nearness)
  }
  return synonyms
}
