import { expect } from 'chai'
import { listFacts } from '../../src/actions/facts/list-facts'
import { suggestFacts } from '../../src/actions/facts/suggest-facts'
import { point } from '../../src/actions/point'
import { purge } from '../../src/actions/purge'
import type { KnosError } from '../../src/errors'
import type { Force } from '../../src/facts/suggestions/order-force'
import { findOrders } from '../../src/facts/suggestions/order-phrases'
import { scratchProject, textsOf } from '../support/project'
import type { Beat } from '../support/sessions'
import { writeClaudeSession } from '../support/sessions'
import { filesHolding } from '../support/store-files'

async function projectWhereThePersonSaid(...turns: (string | Beat)[]) {
  const project = scratchProject()
  const beats = turns.map((turn) => (typeof turn === 'string' ? { person: turn } : turn))
  const session = writeClaudeSession(project.machine.home, { directory: project.repo.root, beats })
  await point(project.owner)
  const waiting = async () => (await suggestFacts(project.owner)).suggestions
  return { ...project, session, waiting, texts: async () => (await waiting()).map(({ text }) => text) }
}

describe('standing orders', () => {
  for (const order of [
    'Never add a runtime dependency.',
    'always run the linter before you commit',
    'From now on, commit messages are in the imperative.',
    "Oh and please don't ever force-push.",
    'We use pnpm in this repo.',
    'Whenever you change a route, update the OpenAPI file.',
    'The vendor folder is off limits.',
    'No default exports, ever.',
    "Don't edit generated files.",
    'Stop adding emoji to headings.',
    'Every endpoint must check the tenant.',
    'Do not use sleeps in tests, we have a fake clock for that.',
    'One more rule. Tabs in Makefiles.',
    'You bumped the version by hand. Never do that again.',
  ])
    it(`are found in "${order}"`, () => {
      expect(findOrders(`Thanks.\n${order}\nNext, the cache.`).map(({ text }) => text)).to.eql([order])
    })

  for (const remark of [
    'Never mind, I found the bug.',
    'The callback never fires.',
    'Always returns 500 on my machine.',
    'Never seen that error before.',
    "Don't commit yet.",
    "Don't change it.",
    "Don't touch that file.",
    'No idea why it hangs.',
    "I don't know why the build is slow.",
    'Should we always retry?',
    'Make the banner say "Never share your password".',
    '```\n// Never call free twice.\n```',
    '> Always pin versions.',
  ])
    it(`are not found in ${JSON.stringify(remark)}`, () => {
      expect(findOrders(remark)).to.eql([])
    })

  // Each row is a form of sentence: an order, how it binds, and a look-alike that is none. Model-labelled.
  const FORMS: [order: string, force: Force, lookAlike: string][] = [
    ['going forward put the why in the commit', 'firm', 'Going forward in the wizard loses the form.'],
    ['Next time run the tests first.', 'firm', 'Next time slot is not highlighted.'],
    ['Our convention is snake_case.', 'firm', 'Our policy page is blank.'],
    ['Rule: tabs in Makefiles.', 'firm', 'Add validation, rules, and tests.'],
    ['I keep telling you to wrap lines.', 'firm', 'I told you the wrong port.'],
    ['Commit messages should be in English.', 'firm', 'The password must be 12 characters.'],
    ['New components go in src/ui.', 'firm', 'Requests go through nginx.'],
    ['Migrations are append-only.', 'firm', 'The endpoint is read-only.'],
    ['Amending is not allowed.', 'firm', 'PUT is not allowed, the server answers 405.'],
    ['You are not allowed to push.', 'firm', 'Guests are not allowed to comment, add that check.'],
    ['Never, ever rewrite main.', 'firm', 'FATAL: pushes are forbidden'],
    ['Nothing gets merged without a review.', 'firm', 'Nothing gets logged without the debug flag.'],
    ['Schema changes need my sign-off.', 'firm', 'This PR needs my approval.'],
    ["You don't need to ask before linting.", 'firm', "You don't need to read the whole file."],
    ['Releases are my job.', 'firm', 'That was my fault.'],
    ['Only Priya touches billing.', 'firm', 'Only Safari shows the bug.'],
    ['Any PR with a console.log gets rejected.', 'firm', 'The commit gets rejected by the hook.'],
    ['If you touch the parser, run the fuzzer.', 'firm', 'If you add a second item, the total is wrong.'],
    ['When a test is flaky, tell me.', 'firm', 'When an upload fails, show a retry button.'],
    ['Rename it, and use kebab-case for all files.', 'firm', 'Use the helper for all three calls.'],
    ['Run clippy before every commit, ok?', 'firm', 'The build fails after every merge.'],
    ['Imports must be sorted.', 'firm', 'The linter complains that imports must be sorted.'],
    ['Every job must have an owner.', 'firm', '10:00:01 ERROR every job must have an owner'],
    ["I'd prefer it if you kept functions short.", 'plain', "I'd prefer the second option."],
    ['we dont do inheritance', 'plain', "We don't have a staging server."],
    ['Keep PRs under 300 lines.', 'plain', 'Keep the old name as an alias.'],
    ['pls no secrets in logs', 'plain', 'No new errors in the log.'],
    ['Strip the logs before you hand me a diff.', 'firm', 'Before you commit, show me the diff.'],
    ['Threads are out for anything you write.', 'firm', 'The new version is out.'],
    ['Amounts are integers anywhere in this codebase.', 'firm', 'Set up eslint for this repo.'],
    ['All resources must carry a tag.', 'firm', 'Rename every file in src.'],
    ['Deploying is for humans only.', 'firm', 'That one is mine, skip it.'],
    ['Our audit means every image needs alt text.', 'plain', 'Our proxy cuts at 15s.'],
    ['Not a fan of clever one-liners.', 'plain', 'Not sure what broke.'],
    ['pnpm only', 'plain', 'Give me the diff only.'],
  ]
  for (const [order, force, lookAlike] of FORMS)
    it(`are found in "${order}" but not in "${lookAlike}"`, () => {
      expect(findOrders(order).map((found) => [found.text, found.force])).to.eql([[order, force]])
      expect(findOrders(lookAlike)).to.eql([])
    })

  const textsIn = (turn: string) => findOrders(turn).map(({ text }) => text)

  it('are found in a general statement, with any verb, that follows a fault in the work', () => {
    for (const rule of ['Column names carry their unit.', 'Our branch names mention a ticket.'])
      expect(textsIn(`You called it tmp. ${rule}`)).to.eql([rule])
    expect(textsIn('You called it tmp. That name confused Ana yesterday.')).to.eql([])
  })

  it('are not found in the bounds of a task, or in the values of a feature', () => {
    expect(textsIn("Don't touch the footer.")).to.have.length(1)
    expect(textsIn("Widen the header. Don't touch the footer.")).to.eql([])
    expect(textsIn('Files must be sorted.')).to.have.length(1)
    expect(textsIn('Files must be below 5 MB.')).to.eql([])
  })

  it('are found in a long specification only where they say that they last', () => {
    const turn = `${'The cart has a total. '.repeat(60)}Handlers must be async. Never log tokens.`
    expect(findOrders(turn).map(({ text }) => text)).to.eql(['Never log tokens.'])
  })

  it('are quoted with the sentence that they point back to', () => {
    const turn = 'There is a trailer in my log. I do not want that in any commit. Ever.'
    expect(findOrders(`Thanks. ${turn}`).map(({ text }) => text)).to.eql([turn])
  })

  it('are not found in a pasted diff', () => {
    expect(findOrders('Apply this:\n+ Never edit by hand.')).to.eql([])
  })

  it('are known by the reply, in whatever words, once it comes', async () => {
    const { texts, session, waiting } = await projectWhereThePersonSaid(
      'Main has a guard on it for a reason.',
    )
    expect(await texts()).to.eql([])
    session.append(
      { assistant: 'From now on I will work on a branch.' },
      { person: 'I will ask Martin tomorrow.' },
      { assistant: 'Understood.' },
      { person: 'Put the logo on the left.' },
      { assistant: "Got it, I'll move the logo." },
    )
    expect(await texts()).to.eql(['Main has a guard on it for a reason.'])
    expect((await waiting())[0].sources).to.have.length(1)
  })

  it('forbid only when they hold a negative', () => {
    const orders = findOrders("Always write a comment. Don't ever write a comment.")
    expect(orders.map(({ forbids }) => forbids)).to.eql([false, true])
  })

  it('are found in each bullet under a heading of rules', () => {
    const turn = 'House rules:\n- small commits\n- tests first\nNow the task:\n- add a cache'
    expect(findOrders(turn).map(({ text }) => text)).to.eql(['small commits', 'tests first'])
  })

  it('are the words of the person alone, once each, until they are taken back', async () => {
    const { owner, texts, waiting, session } = await projectWhereThePersonSaid(
      'Never add a runtime dependency. Always squash fixups.',
      { assistant: 'Never mock the database.' },
      'never add a runtime dependency!',
    )
    expect(await texts()).to.eql(['never add a runtime dependency!', 'Always squash fixups.'])
    session.append({ person: 'You can add runtime dependencies now.' }, { person: 'Never squash fixups.' })
    expect(await texts()).to.eql(['Never squash fixups.'])
    await suggestFacts(owner, { keep: [(await waiting())[0].id] })
    expect(await texts()).to.eql([])
  })

  it('lapse after two weeks of work if they never said that they last', async () => {
    const { texts, session } = await projectWhereThePersonSaid("Don't rename the columns. Never log tokens.")
    expect(await texts()).to.have.length(2)
    session.append({ person: 'Fix the cart.', at: '2026-03-20T10:00:00Z' })
    expect(await texts()).to.eql(['Never log tokens.'])
  })
})

describe('facts suggest', () => {
  it('keeps an order as a constraint that cites its turn and is not yet shared', async () => {
    const { owner, waiting } = await projectWhereThePersonSaid(
      'Never log tokens.',
      'Fix it. Never log tokens.',
    )
    const [{ id, sources }] = await waiting()
    const { kept, suggestions } = await suggestFacts(owner, { keep: [id] })
    expect(suggestions).to.eql([])
    const [fact] = (await listFacts(owner)).facts
    expect(fact).to.include({
      id: kept[0].fact,
      text: 'Never log tokens.',
      kind: 'constraint',
      approved: false,
    })
    expect(fact.evidence).to.eql([{ kind: 'session', ref: sources[0].id }])
  })

  it('keeps an order from a private turn private', async () => {
    const { owner, agent, waiting } = await projectWhereThePersonSaid('Never log tokens.', { read: '.env' })
    await suggestFacts(owner, { keep: [(await waiting())[0].id] })
    expect(await textsOf(owner, 'log tokens')).to.have.length.above(0)
    expect(await textsOf(agent, 'log tokens')).to.eql([])
  })

  it('dismisses every saying of an order, and settles nothing if one id is wrong', async () => {
    const { owner, agent, waiting } = await projectWhereThePersonSaid(
      'Never log tokens.',
      'So: never log tokens',
    )
    const [{ id }] = await waiting()
    const code = (error: KnosError) => error.code
    expect(await suggestFacts(owner, { dismiss: [id, 'nope'] }).catch(code)).to.equal('unknown_id')
    expect(await suggestFacts(owner, { dismiss: [id], keep: [id] }).catch(code)).to.equal('bad_option')
    expect(await suggestFacts(agent, { dismiss: [id] }).catch(code)).to.equal('owner_only')
    expect(await waiting()).to.have.length(1)
    expect(await suggestFacts(owner, { dismiss: [id] })).to.eql({
      suggestions: [],
      kept: [],
      dismissed: [id],
    })
  })

  it('names the fact that was kept from a turn, when that turn is purged', async () => {
    const { owner, waiting } = await projectWhereThePersonSaid('Hello. Never feed the quokka.')
    const [{ id, sources }] = await waiting()
    const { kept } = await suggestFacts(owner, { keep: [id] })
    expect((await purge(owner, { id: sources[0].id })).quotedIn).to.eql([kept[0].fact])
  })

  it('loses a suggestion with its turn, and a purge leaves no word of it', async () => {
    const { owner, machine, waiting } = await projectWhereThePersonSaid('Hello. Never feed the quokka.')
    const [{ sources }] = await waiting()
    owner.close()
    expect(filesHolding(machine, 'quokka')).to.not.eql([])
    await purge(owner, { id: sources[0].id })
    expect(await waiting()).to.eql([])
    owner.close()
    expect(filesHolding(machine, 'quokka')).to.eql([])
  })
})
