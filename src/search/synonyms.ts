import { stemmer } from 'stemmer'

/** Short forms that programmers use for a word. */
const SHORT_FORMS = `
  app application, arg argument, async asynchronous, attr attribute, auth authentication authorization,
  char character, cmd command, config conf cfg configuration, conn connection, ctx context, db database,
  dep dependency, dev development, dir directory folder, doc documentation, env environment, err error,
  fn func function, i18n internationalization, impl implementation, info information, init initialize,
  js javascript, k8s kubernetes, len length, lib library, max maximum, mem memory, min minimum, msg message,
  num number, param parameter, perf performance, pkg package, postgres postgresql pg, prod production,
  ref reference, regex regexp, repo repository, req request, spec specification, stat statistics, str string,
  sync synchronize, temp tmp temporary, ts typescript, var variable, wasm webassembly`

/** Words that stand for one another in talk about software. */
const SYNONYMS = `
  add introduce, remove delete drop, fix repair, bug defect, wrong incorrect, fail error, crash panic,
  build compile, deploy release ship, flag option, limit cap, fast quick, slow sluggish, start begin,
  stop halt, choose chose chosen pick, switch migrate, upgrade bump update, disable skip, store storage,
  parallel concurrent, expire ttl lifetime, secret credential, check verify validate, print output, email mail`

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
  // The stemmer leaves these endings on: ownership, membership, likelihood.
  const root = /^(.{4,})(?:ship|hood)$/.exec(stem)?.[1]
  const synonyms = new Map(root ? [[stemmer(root), 0.9]] : [])
  // A stem keeps all but its last letter from the word, which spares stemming every group.
  const start = ` ${stem.slice(0, Math.max(2, stem.length - 1))}`
  for (const { group, nearness } of ALL.includes(start) ? GROUPS : []) {
    const stems = group.includes(start) ? group.trim().split(/\s+/).map(stemmer) : []
    if (stems.includes(stem)) for (const other of stems) if (other !== stem) synonyms.set(other, nearness)
  }
  return synonyms
}
