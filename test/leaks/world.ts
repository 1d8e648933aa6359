import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { type ShareParameters, share } from '../../src/actions/sharing/share'
import { scratchProject } from '../support/project'
import { fakeToken } from '../support/property'
import { scratchRepo } from '../support/repo'
import type { ScratchMachine } from '../support/scratch'
import { type Beat, writeClaudeSession } from '../support/sessions'
import { scratchTeammate } from '../support/sharing'

/** What a turn may repeat from the output of `env`, with no label. */
export const SEEN_SECRET = 'vK8qz2-Lm4x'

export const PATHS = [
  ...['src/app.ts', 'src/deep/jobs.ts', 'src/plan.md', 'src/.env', 'src/keys/SITE.PEM', 'src-old/app.ts'],
  ...['SRC/upper.md', 'docs/guide.md', 'test/app.txt', 'CHANGELOG.md', 'hr/pay.md'],
]

/** Each rule, with the paths that it marks written out by hand. */
export const RULES = {
  'HR/': /^hr\//,
  'src/plan.md': /^src\/plan\.md$/,
  'src/deep': /^src\/deep\//,
  '**/guide.*': /guide\./,
}

const path = fc.constantFrom(...PATHS, ...PATHS.slice(0, 3), ...PATHS.slice(0, 3))
const paths = (minLength: number) => fc.uniqueArray(path, { minLength, maxLength: 2 })
const rarely = fc.integer({ min: 0, max: 5 }).map((value) => value === 0)
/** What else a text holds: nothing, a credential, or the name of a path. */
const aside = fc.oneof(
  { weight: 5, arbitrary: fc.constant('') },
  fc.constantFrom(fakeToken(), SEEN_SECRET),
  path,
)

/** The ways in which a file can come up in a session. A listing shows nothing of it. */
const WAYS = {
  edit: (at: string): Beat => ({ edit: at }),
  grep: (at: string): Beat => ({ run: 'grep -rn row .', prints: `./${at}:1:row` }),
  search: (at: string): Beat => ({ search: { [at]: 'row' } }),
  diff: (at: string): Beat => ({ run: 'git diff', prints: `--- a/${at}\n+++ b/${at}\n@@ -1 +1 @@\n+row` }),
  listing: (at: string): Beat => ({ run: 'git status --short', prints: ` M ${at}\n${at}` }),
}
const way = fc.constantFrom(...(Object.keys(WAYS) as (keyof typeof WAYS)[]))

export const worlds = fc.record({
  salt: fc.nat(),
  commits: fc.array(fc.record({ paths: paths(1), aside, fileAside: aside, onSide: rarely }), {
    minLength: 5,
    maxLength: 8,
  }),
  rename: fc.record({ from: path, to: fc.constantFrom('src/moved.md', 'docs/moved.md') }),
  uncommitted: paths(1),
  sessions: fc.array(fc.array(fc.record({ paths: paths(0), aside, way }), { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 2,
  }),
  facts: fc.array(fc.record({ paths: paths(0), aside, byOwner: fc.boolean(), personal: rarely }), {
    minLength: 2,
    maxLength: 5,
  }),
  rules: fc.subarray(Object.keys(RULES) as (keyof typeof RULES)[], { maxLength: 2 }),
  rulesFirst: fc.boolean(),
  grant: fc.record({
    folders: fc.constantFrom(['src'], ['src'], ['src/deep'], ['src', 'docs'], ['src-old'], ['.']),
    commits: fc.constantFrom('strict', 'related', 'touching'),
    sessions: fc.boolean(),
  }),
  memoryDeleted: rarely,
})

export type World = typeof worlds extends fc.Arbitrary<infer Value> ? Value : never

const resting = (...paths: string[]) => ({ paths, aside: '' })

/** What a few random worlds may lack: an agent's unapproved fact, and a session that comes in from outside. */
export const rareWorlds = [false, true].map(
  (sessions): World => ({
    salt: 1,
    commits: [{ ...resting('src/app.ts'), fileAside: '', onSide: false }],
    rename: { from: 'hr/pay.md', to: 'docs/moved.md' },
    uncommitted: ['docs/guide.md'],
    sessions: [['src/app.ts', 'docs/guide.md', 'src/app.ts'].map((at) => ({ ...resting(at), way: 'grep' }))],
    facts: [false, true].map((byOwner) => ({ ...resting('src/app.ts'), byOwner, personal: false })),
    rules: [],
    rulesFirst: false,
    grant: { folders: ['src'], commits: 'related', sessions },
    memoryDeleted: false,
  }),
)

/** A word that is in one place only, and all that decides who may see it. */
export type Plant = {
  word: string
  kind: 'file' | 'commit' | 'session' | 'fact' | 'nowhere'
  paths: string[]
  aside: string
  /** A file in the worktree, or any commit, turn or fact that still exists. */
  here: boolean
  /** A file or commit on the shared branch. */
  onMain?: boolean
  /** All that its session had touched by then. */
  touched?: string[]
  byOwner?: boolean
  personal?: boolean
  /** In the output of a command that failed. */
  isError?: boolean
}

/** Returns a maker of words that are too far apart to be typos of each other. */
export function wordMaker(salt: number) {
  const words = fc.sample(fc.stringMatching(/^q([bdfgkmptvz][aiou]){6}x$/), {
    seed: salt,
    numRuns: 400,
    unbiased: true,
  })
  return () => words.pop() as string
}

/** Every world starts with this commit, so a team takes them all for one repo. */
export const FIRST_FILES = { '.gitignore': 'ignored.md\n' }

/** The owner's machine, and whom to share with in place of one teammate. */
type Sharing = { machine?: ScratchMachine; with?: Pick<ShareParameters, 'reader' | 'facts'> }

/** Builds the world for real, and returns what was planted where. */
export async function build(world: World, sharing: Sharing = {}) {
  const project = scratchProject(FIRST_FILES, sharing.machine)
  const { repo, machine, owner, agent } = project
  const newWord = wordMaker(world.salt)
  const plants: Plant[] = []
  const plant = (kind: Plant['kind'], rest: Partial<Plant>) => {
    const planted = { word: newWord(), kind, paths: [], aside: '', here: true, ...rest }
    plants.push(planted)
    return planted
  }
  const say = ({ word, aside }: Plant) => `${word} ${aside}`.trim()
  const filesAt = (at: string) => plants.filter((each) => each.kind === 'file' && each.paths[0] === at)
  const writeFile = (at: string, rest: Partial<Plant>) => {
    const { word, aside } = plant('file', { paths: [at], ...rest })
    const code = `import './deep/jobs'\nimport '../src-old/app'\nexport function ${word}() {}\n// ${aside}\n`
    repo.write({ [at]: at.endsWith('.ts') ? code : `${word} ${aside}\n` })
  }
  const addRules = async () => {
    for (const rule of world.rules) await addPrivate(owner, { path: rule })
  }

  if (world.rulesFirst) await addRules()
  for (const folder of ['src/deep', 'src-old', 'docs'])
    repo.commit('Add a folder', { [`${folder}/.keep`]: '' })
  for (const { paths, aside, fileAside, onSide } of world.commits) {
    if (onSide) repo.git('switch', '-qc', `side-${plants.length}`)
    for (const at of paths) {
      if (!onSide) for (const old of filesAt(at)) Object.assign(old, { here: false, onMain: false })
      writeFile(at, { aside: fileAside, here: !onSide, onMain: !onSide })
    }
    repo.commit(say(plant('commit', { paths, aside, onMain: !onSide })))
    if (onSide) repo.git('switch', '-q', 'main')
  }
  const moved = filesAt(world.rename.from).find(({ here }) => here)
  if (moved) {
    repo.git('mv', world.rename.from, world.rename.to)
    moved.paths = [world.rename.to]
    repo.commit(say(plant('commit', { paths: Object.values(world.rename), onMain: true })))
  }

  const other = scratchRepo({ 'src/app.ts': `// ${say(plant('nowhere', {}))}` })
  writeClaudeSession(machine.home, { directory: other.root, beats: [{ person: say(plant('nowhere', {})) }] })
  symlinkSync(join(other.root, 'src/app.ts'), join(repo.root, 'src/outside.md'))
  symlinkSync('../hr/pay.md', join(repo.root, 'src/inside.md'))
  repo.commit('Add links', { 'src/ignored.md': say(plant('nowhere', {})) })
  for (const at of world.uncommitted) {
    for (const old of filesAt(at)) old.here = false
    writeFile(at, { onMain: false })
  }

  for (const exchanges of world.sessions) {
    let touched: string[] = []
    const beats = exchanges.flatMap(({ paths: named, aside, way }): Beat[] => {
      const paths = way === 'listing' ? [] : named
      touched = [...touched, ...paths]
      return [
        { person: say(plant('session', { paths, touched, aside })) },
        ...named.map(WAYS[way]),
        { plan: say(plant('session', { paths, touched })) },
        { run: 'make', prints: say(plant('session', { paths, touched, isError: true })), exit: 1 },
        { assistant: say(plant('session', { paths, touched })) },
      ]
    })
    // Just before the commits, so that turns and commits are linked.
    writeClaudeSession(machine.home, { directory: repo.root, at: '2026-01-05T08:00:00Z', beats })
  }
  const printed = `DB_PASSWORD=${SEEN_SECRET}\nUSER=${say(plant('nowhere', {}))}`
  writeClaudeSession(machine.home, { directory: repo.root, beats: [{ run: 'env', prints: printed }] })
  const { folder } = await point(owner)
  await point({ ...owner, cwd: other.root })
  for (const { aside, byOwner, personal, ...fact } of world.facts) {
    const paths = personal ? [] : fact.paths
    const planted = plant('fact', { paths, aside, byOwner, personal, here: personal || !world.memoryDeleted })
    await remember(byOwner ? owner : agent, { fact: say(planted), paths, personal, kind: 'decision' })
  }

  if (!world.rulesFirst) await addRules()
  const teammate = scratchTeammate()
  await share(owner, { ...world.grant, reader: teammate.address, ...sharing.with })
  if (world.memoryDeleted) {
    rmSync(join(folder, 'memory.db'))
    await point(owner)
  }
  return { ...project, other, teammate, plants, newWord, wasMoved: moved !== undefined }
}
