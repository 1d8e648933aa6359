import { setTimeout as sleep } from 'node:timers/promises'
import type { Reply } from '../reply'
import { notShared } from '../reply'
import type { Repo } from '../repo/find-repo'
import { isWithin } from '../repo/paths'
import type { Subject } from './choose-subject'
import { chooseSubject, smallestFolder } from './choose-subject'
import type { Narrator } from './narrator'
import type { ScratchHome } from './scratch-home'
import { demoFailed } from './scratch-home'

const TEAM = 'crew'
const FACT = 'The release tests are flaky unless TZ is set to UTC.'
const ABOUT_THE_FACT = { query: 'why are the release tests flaky?', limit: 1 }
/** The fact is there within a second or two, unless the machine is busy. */
const ARRIVAL = { tries: 100, pause: 300 }

/** Plays every part in turn, and returns what it chose to share and ask. Throws if a step misbehaves. */
export async function play(
  repo: Repo,
  owner: ScratchHome,
  teammate: ScratchHome,
  { part, say, command, toolsOf }: Narrator,
): Promise<Pick<Subject, 'folder' | 'question'>> {
  part('Read the repo, and get a cited answer')
  await command(owner, 'point', '--no-sessions')
  const [preview, wallet, ...agents] = await Promise.all([
    owner.knos('share', '.', '--dry-run', '--json'),
    teammate.knos('wallet', '--json'),
    owner.agent('agent-one'),
    owner.agent('agent-two'),
    teammate.agent('their-agent'),
  ])
  const [one, two, theirs] = [
    toolsOf('agent-one', agents[0]),
    toolsOf('agent-two', agents[1]),
    toolsOf('their-agent', agents[2]),
  ]
  const { files } = JSON.parse(preview)
  const { folder, question, outside } = await chooseSubject(repo, files, agents[0])
  const asked = { query: question, limit: 1 }
  await one('search', asked, 'answered')

  part('One agent claims the work; another is withheld, then overrides')
  await one('claim', { topic: question }, 'claimed')
  await two('search', asked, 'withheld')
  await two('search', { ...asked, override: 'I was asked to review it' }, 'answered')

  part('Share a folder on chain with a teammate, who has a home and wallet of their own')
  const { address } = JSON.parse(wallet)
  const serve = async (): Promise<{ url: string; owner: string }> => {
    const serving = await owner.start<{ url: string; owner: string }>('serve', '--port', '0')
    say(owner.name, 'knos serve --port 0', `Answering teammates at ${serving.url}.`)
    return serving
  }
  const serving = await serve()
  await command(owner, 'share', folder, '--with', address, '--for', '1h')
  await command(teammate, 'join', serving.url, '--owner', serving.owner, '--name', 'owner')

  part("The teammate's agent gets that folder, and nothing else")
  const remote = { ...asked, on_behalf_of: address }
  const { answers } = await theirs('search', remote, 'answered')
  if (answers.some(({ paths }) => paths.some((path) => !isWithin(path, folder))))
    throw demoFailed(`An answer came from outside ${folder}.`)
  if (outside) await theirs('read', { ref: outside, from: 'owner' }, 'nothing')

  part('Unshare, and ask the same question again')
  await command(owner, 'unshare', folder, '--with', address)
  requireNotShared(await theirs('search', remote, 'not_shared'))
  await command(owner, 'audit', 'verify')

  part("Start a team, with the owner's machine as its hub")
  await command(owner, 'team', 'create', TEAM, '--as', 'ana')
  // A server learns that it is a hub only when it starts.
  await serve()
  const invite = await command(owner, 'team', 'invite', 'bob')
  await command(teammate, 'join', /knos join (\S+)/.exec(invite)?.[1] ?? '')
  const small = smallestFolder(files)
  await command(owner, 'share', small, '--with', TEAM)

  part("One agent's fact reaches the other's plain search")
  await one('remember', { fact: FACT, kind: 'pitfall', paths: [small] })
  const hasFact = (reply: Partial<Reply>): boolean =>
    reply.answers?.some(({ text }) => text === FACT) ?? false
  for (let tries = 0; tries < ARRIVAL.tries; tries++) {
    if (hasFact((await agents[2].call('search', ABOUT_THE_FACT)).structured ?? {})) break
    await sleep(ARRIVAL.pause)
  }
  if (!hasFact(await theirs('search', ABOUT_THE_FACT, 'answered')))
    throw demoFailed('The fact did not arrive.')

  part('Remove the member, and ask the same question again')
  await command(owner, 'team', 'remove', 'bob')
  requireNotShared(await theirs('search', ABOUT_THE_FACT, 'not_shared'))
  return { folder, question }
}

function requireNotShared({ message }: Reply): void {
  if (message !== notShared().message) throw demoFailed('The refusal said more than that nothing is shared.')
}
