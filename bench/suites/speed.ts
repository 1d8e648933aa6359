import { basename, join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { BIN, knosJson, type Place } from '../../test/support/cli'
import { startAgent } from '../../test/support/mcp'
import { writeClaudeSession } from '../../test/support/sessions'
import { questionOn, textMaker } from '../support/made-up-text'
import { commitMessages } from '../support/repo-text'
import type { Row } from '../support/row'
import { scratchPlace, search, withAgent } from '../support/subject'
import { against, node, race, timePoint, type Work } from '../support/timing'

const FACTS = 10_000
const TRANSCRIPTS = 2000
const TEAMMATE = '0x70997970C51812dc3A010C7d01b50e0d17dc79C8'
const SERVER_MEMORY = require.resolve('@modelcontextprotocol/server-memory/dist/index.js')

/** Times the built CLI and server on 10,000 facts and on a large repo, beside bare Node and server-memory. */
export async function run([repo = '', folder = 'src']: string[]): Promise<Row[]> {
  return [...(await onFacts(repo)), ...(await onRepo(repo, folder))]
}

function againstNode(work: string, place: Place, ours: Work): Promise<Row> {
  return race(25, ours, () => node(place, ['-e', '0'])).then((times) => against(work, 'bare Node', times))
}

async function onFacts(repo: string): Promise<Row[]> {
  const text = textMaker(repo)
  const fact = (number: number): string => text(number, 16)
  const question = (round: number): string => questionOn(fact(round * 37))
  const entity = (number: number): object => ({
    name: `fact ${number}`,
    entityType: 'fact',
    observations: [fact(number)],
  })
  const place = scratchPlace()
  const startTheirs = async (): Promise<Client> => {
    const client = new Client({ name: 'bench', version: '1' })
    const env = { ...place.env, MEMORY_FILE_PATH: join(place.home, 'memory.jsonl') }
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [SERVER_MEMORY], env, stderr: 'ignore' }),
    )
    return client
  }
  const searchTheirs = (client: Client, round: number): Promise<unknown> =>
    client.callTool({ name: 'search_nodes', arguments: { query: question(round).slice(0, -1) } })

  const warm = await withAgent(place, async (agent) => {
    const theirs = await startTheirs()
    const create = (entities: object[]): Promise<unknown> =>
      theirs.callTool({ name: 'create_entities', arguments: { entities } })
    for (let number = 0; number < FACTS; number++) await agent.call('remember', { fact: fact(number) })
    await create(Array.from({ length: FACTS }, (_, number) => entity(number)))
    const searches = await race(
      200,
      (round) => search(agent, question(round)),
      (round) => searchTheirs(theirs, round),
    )
    const writes = await race(
      100,
      (round) => agent.call('remember', { fact: fact(FACTS + round) }),
      (round) => create([entity(FACTS + round)]),
    )
    await theirs.close()
    return [
      against('Warm `search`, 10,000 facts', 'server-memory', searches),
      against('`remember`, 10,000 facts', 'server-memory', writes),
    ]
  })

  const started: { close(): Promise<void> }[] = []
  const starts = await race(
    10,
    async (round) => {
      const agent = await startAgent(place)
      started.push(agent)
      await search(agent, question(round))
    },
    async (round) => {
      const client = await startTheirs()
      started.push(client)
      await searchTheirs(client, round)
    },
  )
  await Promise.all(started.map((server) => server.close()))
  const asks = await againstNode('`knos ask`, 10,000 facts', place, (round) =>
    node(place, [BIN, 'ask', question(round)]),
  )
  return [asks, against('MCP start to first answer', 'server-memory', starts), ...warm]
}

async function onRepo(repo: string, folder: string): Promise<Row[]> {
  const name = basename(repo)
  const place = scratchPlace(repo)
  const commits = commitMessages(repo)
  const question = (round: number): string =>
    `why ${commits[(round * 97) % commits.length]?.message.split('\n')[0]?.slice(0, 200)}`
  const { seconds, megabytes } = timePoint(place)
  const rows: Row[] = [
    { work: `First \`point\` of ${name}`, knos: `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB` },
  ]
  rows.push(
    await againstNode(`\`knos ask\`, ${name}`, place, (round) => node(place, [BIN, 'ask', question(round)])),
  )

  await knosJson(place, 'claim', 'the manual', '--path', 'manual')
  const edit = { hook_event_name: 'PreToolUse', session_id: 'bench', cwd: repo, tool_name: 'Edit' }
  const payload = (round: number): string =>
    JSON.stringify({ ...edit, tool_input: { file_path: join(repo, folder, `${round}.c`) } })
  rows.push(await againstNode('The edit hook', place, (round) => node(place, [BIN, 'hook'], payload(round))))
  await knosJson(place, 'done')

  await knosJson(place, 'share', folder, '--with', TEAMMATE)
  const teammate = { on_behalf_of: TEAMMATE }
  const [theirs = 0, check = 0, agents = 0] = await withAgent(place, (agent) =>
    race(
      100,
      (round) => search(agent, question(round), teammate),
      // Asks the chain and writes the audit entry, but searches nothing.
      () => agent.call('read', { ref: '0'.repeat(16), ...teammate }),
      // Other questions, so that it gains nothing from what the teammate's left in a cache.
      (round) => search(agent, question(round + 1000)),
    ),
  )
  const work = `A teammate's \`search\`, ${name}, beyond ${check.toFixed(0)} ms for the grant check and audit entry`
  rows.push(against(work, "an agent's", [theirs - check, agents]))

  for (let number = 0; number < TRANSCRIPTS; number++)
    writeClaudeSession(place.home, {
      directory: `/elsewhere/project-${number % 100}`,
      beats: [{ person: question(number) }],
    })
  rows.push(
    await againstNode('`point` with nothing new, 2,000 unrelated transcripts', place, () =>
      node(place, [BIN, 'point']),
    ),
  )
  return rows
}
