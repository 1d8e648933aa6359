import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { createTeam } from '../../src/actions/teams/create-team'
import { joinTeam } from '../../src/actions/teams/join-team'
import { removeFromTeam } from '../../src/actions/teams/remove-from-team'
import { teamRoster } from '../../src/actions/teams/team-roster'
import { readCode } from '../../src/sharing/teams/invite-code'
import { knos, knosJson, type Place, startKnos } from '../support/cli'
import { refusal } from '../support/fault-proxy'
import { ledgerProject } from '../support/sharing'
import { codeFor, rosterOf, useNode } from './people'

describe('a team, with a home and a process for each person', function () {
  this.timeout(180_000)
  const world = useNode()
  const nonceOf = async (address: string) =>
    Number(await world.node.rpc('eth_getTransactionCount', address, 'latest'))

  it('starts from one funded wallet: three people join with one command each, and pay for their own shares', async () => {
    const lead = await world.funded()
    const made = await knosJson(lead.place, 'team', 'create', 'acme', '--as', 'lead')
    expect(made).to.include({
      name: 'acme',
      explorerUrl: `https://sepolia.basescan.org/tx/${made.transaction}`,
    })
    expect(made.deployments).to.have.length(2)

    const before = await nonceOf(lead.address)
    const { invites } = await knosJson(lead.place, 'team', 'invite', 'ann', 'bob', 'cy')
    expect(await nonceOf(lead.address)).to.equal(before + 1)
    const [ann, bob, cy] = invites.map(({ code }: { code: string }) => {
      const { repo, machine } = ledgerProject(world.env())
      return { code, place: { cwd: repo.root, env: machine.env } }
    })
    const joins = await Promise.all([
      knos(ann.place, 'join', ann.code),
      knos(bob.place, 'join', ...bob.code.match(/.{1,40}/g)),
      startKnos(cy.place, ['join', '-'], `> "${cy.code.slice(0, 70)}\n> ${cy.code.slice(70)}"\n`).ended,
    ])
    for (const { stdout, stderr } of joins)
      expect(stdout, stderr).to.include('Joined acme as a writer').and.include('--with acme')

    const shares = await Promise.all(
      [ann, bob, cy].map(({ place }) => knosJson(place, 'share', 'src', '--with', 'acme')),
    )
    for (const { owner } of shares) expect(await nonceOf(owner)).to.equal(1)
    expect(await world.balance(made.address)).to.equal(0n)

    expect((await knos(lead.place, 'team', 'remove', 'bob')).stdout).to.include(
      `bob (${shares[1].owner}) is no longer in acme`,
    )
    expect((await knos(cy.place, 'leave', 'acme')).stdout).to.include('Left acme')
    const { members } = await knosJson(ann.place, 'team')
    expect(members.map(({ name, address }: Record<string, string>) => [name, address])).to.have.deep.members([
      ['lead', lead.address],
      ['ann', shares[0].owner],
    ])

    for (const { place } of [lead, ann, bob]) {
      const files = readdirSync(place.env.HOME, { recursive: true, withFileTypes: true }).filter((each) =>
        each.isFile(),
      )
      const stored = Buffer.concat(files.map(({ parentPath, name }) => readFileSync(join(parentPath, name))))
      expect(stored.includes(made.address), 'what is stored can be found').to.equal(true)
      for (const { code } of invites) {
        const key = readCode(code).key.slice(2)
        for (const secret of [code, key, Buffer.from(key, 'hex')])
          expect(stored.includes(secret)).to.equal(false)
      }
    }
  })

  it('makes exactly one member of two who race with one code', async () => {
    const lead = await world.lead()
    const { code } = await codeFor(lead, 'bob')
    // Neither transaction reaches the node until both are signed.
    let signed = 0
    let release = () => {}
    const bothSigned = new Promise<void>((resolve) => {
      release = resolve
    })
    world.proxy.fault = async (call, forward) => {
      if (call.method !== 'eth_sendRawTransaction') return forward(call)
      if (++signed === 2) release()
      return bothSigned.then(() => forward(call))
    }
    const results = await Promise.all([1, 2].map(() => knos(world.person().place, 'join', code, '--json')))
    expect(results.map(({ stdout }) => JSON.parse(stdout).error?.code ?? 'joined')).to.have.members([
      'joined',
      'code_used',
    ])
    expect(await rosterOf(lead)).to.deep.equal(['bob writer', 'lead admin'])
  })

  it('never repeats a code, wherever it is pasted and even with --verbose', async () => {
    const lead = await world.lead()
    const { code } = await codeFor(lead, 'bob')
    const { place } = world.person()
    const mistakes = [
      [code],
      ['join', code.slice(0, -3)],
      ['join', code.slice(4), '--owner', 'x'],
      ['team', 'history', '--at', code],
    ]
    for (const { code: exit, stdout, stderr } of await Promise.all(
      mistakes.map((args) => knos(place, '--verbose', '--json', ...args)),
    )) {
      expect(exit).to.equal(1)
      expect(stderr).to.include('KnosError')
      for (const part of code.slice(10).match(/.{12}/g) ?? []) expect(stdout + stderr).not.to.include(part)
    }
  })

  // A kill before these points leaves nothing, and one after them leaves what a second machine restores from.
  for (const point of ['signed', 'mined'] as const)
    it(`finishes create, invite, join and remove when each is killed with its transaction ${point}`, async () => {
      async function killed(place: Place, ...args: string[]) {
        const { child, ended } = startKnos(place, args)
        world.proxy.fault = async (call, forward) => {
          if (call.method !== 'eth_sendRawTransaction') return forward(call)
          if (point === 'mined') await forward(call)
          child.kill('SIGKILL')
          return refusal(-32000, 'nobody is listening')
        }
        expect((await ended).code).to.equal(null)
        world.proxy.fault = undefined
      }
      await world.lead('deploys-the-contracts')
      const lead = await world.funded()
      await killed(lead.place, 'team', 'create', 'acme', '--as', 'lead')
      await createTeam(lead.context, { name: 'acme', as: 'lead' })
      await killed(lead.place, 'team', 'invite', 'bob', 'cy')
      const [{ code }, unused] = [await codeFor(lead, 'bob'), await codeFor(lead, 'cy')]
      expect(await nonceOf(lead.address)).to.equal(2)

      const bob = world.person()
      await killed(bob.place, 'join', code)
      const { member } = await joinTeam(bob.context, { code })
      expect(await rosterOf(bob)).to.deep.equal(['bob writer', 'lead admin'])
      expect(await world.balance(member)).not.to.equal(0n)

      await killed(lead.place, 'team', 'remove', 'cy')
      const { withdrawn, refunded } = await removeFromTeam(lead.context, { who: 'cy' })
      expect([withdrawn, Number(refunded) > 0]).to.deep.equal([[unused.key], true])
      expect((await teamRoster(lead.context)).invites).to.deep.equal([])
    })
})
