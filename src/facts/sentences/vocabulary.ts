import { stemmer } from 'stemmer'

const IRREGULAR: Readonly<Record<string, string>> = {
  built: 'build',
  chose: 'choose',
  chosen: 'choose',
  does: 'do',
  done: 'do',
  goes: 'go',
  has: 'have',
  held: 'hold',
  kept: 'keep',
  led: 'lead',
  made: 'make',
  ran: 'run',
  sent: 'send',
  written: 'write',
  wrote: 'write',
}

/** Returns the form under which a lower-case word is compared. */
export function stemOf(word: string): string {
  return stemmer(Object.hasOwn(IRREGULAR, word) ? (IRREGULAR[word] ?? word) : word)
}

const words = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/))
const stems = (list: string): ReadonlySet<string> => new Set([...words(list)].map(stemOf))

export const DETERMINERS = words(
  'a an the our my their its your this that these those all any each every some both',
)
export const PRONOUNS = words('we i you they it us everyone everything there please')
export const COPULAS = words('is are was were am be been being = equals')
export const AUXILIARIES = words('do does did has have had must should shall can cannot')
export const PREPOSITIONS = words(
  'of to in on at by for with from into via through under over as after before within per against behind inside using during',
)
export const NEGATIONS = words('not never no cannot avoid')
export const FILLERS = words('and or always only just still currently exactly about around up out')
/** After a value, these start the circumstances in which it holds. */
export const SCOPE_OPENERS = words('for in on at during when while unless before after as to from')
/** A sentence about these is about the repo as a whole, as one about "we" is. */
export const WHOLE = stems('project repo repository monorepo codebase')

/** Nouns for things that have one value at a time. */
export const SETTINGS = stems(`
  address algorithm branch budget cap capacity channel concurrency count currency database deadline default delay
  depth directory domain driver duration encoding endpoint engine expiry folder format framework frequency host
  hostname interval language lead length level licence license lifetime limit linter locale location manager max
  maximum min minimum mode model name orm owner path period policy port prefix priority provider quota rate region
  registry retention runner runtime schedule size strategy target threshold timeout timezone ttl url version width
  window zone formatter bundler bucket cdn image backend broker theme`)

/** Plain words that are known as the values of settings: log levels, branches and environments. */
export const VALUE_WORDS = stems(
  'trace debug info warn warning error fatal main master trunk develop dev staging production',
)

/** These open a remark without narrowing it. */
export const PREFACES = stems(
  'note fyi update correction reminder important sorry ok oops btw change news head',
)

/** Verbs that can be true of many objects at once: a second object adds to the first. */
export const MANY_VALUED = stems(`
  accept add allow avoid block call check commit contain cover create define delete depend document drop emit
  export expose fail fix forbid handle have ignore implement import include know list log mention need offer
  provide read receive reject remove render require responsible return review send skip support test throw
  touch track validate write edit decide`)

/** Verbs whose object has one subject at a time. */
export const ONE_SUBJECT = stems('own maintain lead manage head')

/** Verbs that say where a thing is or what it is made with, and so can answer the same question. */
export const PLACING = stems(`
  use live store keep save persist host run deploy locate sit reside hold base back power build serve go send ship
  do manage handle choose prefer pin set configure rely`)

/** Verbs common in notes on software. Others are recognised by their ending and place. */
export const VERBS: ReadonlySet<string> = new Set([
  ...MANY_VALUED,
  ...ONE_SUBJECT,
  ...PLACING,
  ...stems(
    'cost default expire happen indent install last listen merge point poll publish retry squash start take talk target wait work',
  ),
])

/** Values that exclude each other. */
const OPPOSITES = [
  'on enabled true active | off disabled false inactive',
  'required mandatory | optional',
  'allowed permitted | forbidden banned prohibited blocked',
  'public | private internal',
  'synchronous synchronously sync | asynchronous asynchronously async',
  'manual manually | automatic automatically automated',
  'hourly | daily nightly | weekly | monthly | quarterly | yearly',
].map((line) => line.split('|').map(stems))

/** Returns which set of opposites a stem is in, and on which side. */
export function oppositeOf(stem: string): { set: number; side: number } | undefined {
  for (const [set, sides] of OPPOSITES.entries()) {
    const side = sides.findIndex((each) => each.has(stem))
    if (side >= 0) return { set, side }
  }
  return undefined
}

/** Well-known tools by the job they do: "now uses X" replaces only a tool that did the same job. */
const TRADES = [
  'npm yarn pnpm pip poetry uv pipenv conda maven gradle',
  'jest vitest mocha jasmine ava pytest unittest junit rspec minitest',
  'playwright cypress selenium puppeteer',
  'eslint biome prettier tslint oxlint ruff flake8 pylint',
  'webpack vite rollup esbuild parcel turbopack rspack',
  'postgres postgresql mysql mariadb sqlite mongodb dynamodb cassandra redis valkey memcached rabbitmq kafka sqs nats s3 r2 gcs',
  'aws gcp azure heroku vercel netlify fly fly.io cloudflare digitalocean kubernetes ecs docker',
  'jenkins circleci travis buildkite',
  'react vue svelte angular preact',
  'express fastify koa hono django flask fastapi',
  'prisma drizzle sequelize typeorm knex sqlalchemy',
  'javascript typescript python ruby rust java kotlin php',
  'zod yup joi ajv valibot',
  'datadog sentry grafana prometheus splunk',
]
const TRADE_OF = new Map(
  TRADES.flatMap((line, trade) => [...stems(line)].map((tool) => [tool, trade] as const)),
)

/** Returns a number that tools share when they do the same job, or undefined for a stem that is no known tool. */
export function tradeOf(stem: string): number | undefined {
  return TRADE_OF.get(stem)
}
