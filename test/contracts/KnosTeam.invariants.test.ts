import { loadFixture, time } from '@nomicfoundation/hardhat-toolbox/network-helpers'
import { expect } from 'chai'
import fc from 'fast-check'
import hre from 'hardhat'
import { seeded } from '../support/property'
import { compile } from './compile'
import { ADMIN, accept, foundedTeam, HUB, NEVER, OPEN, offerTo, READER, roleOf, WRITER } from './team'

const { ethers } = hre
const person = fc.nat(3)
const step = fc.record({
  action: fc.constantFrom(
    'invite',
    'invite',
    'accept',
    'accept',
    'accept',
    'withdraw',
    'remove',
    'setRank',
    'setRank',
    'setRank',
    'setHub',
    'renounce',
    'grantRole',
    'wait',
  ),
  caller: fc.oneof(fc.constant(0), person),
  target: person,
  key: fc.nat(2),
  rank: fc.constantFrom(READER, WRITER, ADMIN, ADMIN, HUB),
  flag: fc.boolean(),
  value: fc.bigInt(0n, 9n),
})

describe('KnosTeam, under any sequence of calls', () => {
  before(compile)

  it('changes for no stranger, always has an admin, keeps no ETH, and agrees with its history', async () => {
    const succeeded = new Set<string>()
    const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 30 }), async (steps) => {
      const { teams, team, founder, ada, bob, stranger, keys } = await loadFixture(foundedTeam)
      const people = [founder, ada, bob, stranger]
      let invited = 0
      const lists = async () =>
        String([
          await team.history(0, 99),
          await team.inviteKeys(),
          (await team.roster()).length,
          await team.settings(),
        ])

      for (const { action, rank, flag, value, ...picks } of steps) {
        const [caller, target] = [people[picks.caller], people[picks.target]]
        const key = keys[Math.max(0, invited - 1 - picks.key)]
        const as = team.connect(caller)
        const calls = {
          invite: () => {
            const terms = { rank, duration: flag && rank < ADMIN ? 600 : 0, funding: value }
            return as.invite([offerTo(keys[invited], terms)], { value }).then(() => invited++)
          },
          accept: () => accept(team, key, target, value),
          withdraw: () => as.withdraw(key),
          remove: () => as.remove(target, flag),
          setRank: () => as.setRank(target, rank, NEVER),
          setHub: () => as.setHub(target),
          renounce: () => as.renounceRole(roleOf(rank), caller),
          grantRole: () => as.grantRole(roleOf(rank), target),
          wait: () => time.increase(flag ? 600 : 4 * 86_400),
        }
        const mayChange =
          action === 'accept'
            ? (await team.inviteOf(key)).state === OPEN
            : await team.hasRole(roleOf(action === 'renounce' ? rank : ADMIN), caller)
        const before = await lists()
        await calls[action]().then(
          () => succeeded.add(action),
          (error) => expect(error.message).to.include('reverted with custom error'),
        )
        if (!mayChange) expect(await lists(), `${action} by one who may not`).to.equal(before)

        const [history, now] = [await team.history(0, 99), await time.latest()]
        const running = history.filter(({ until }) => until > now)
        expect(running.filter((spell) => spell.rank === ADMIN)).not.to.be.empty
        expect(running.filter((spell) => spell.rank === HUB).length).to.be.at.most(1)
        const includes = (held: bigint) => (rank === HUB || held === HUB ? held === rank : held >= rank)
        for (const { address } of people)
          expect(await team.hasRole(roleOf(rank), address)).to.equal(
            running.some((spell) => spell.account === address && includes(spell.rank)),
          )
        for (const contract of [team, teams]) expect(await ethers.provider.getBalance(contract)).to.equal(0n)
      }
    })
    await fc.assert(property, { ...seeded(6), endOnFailure: true })
    expect([...succeeded]).to.have.members([
      'invite',
      'accept',
      'withdraw',
      'remove',
      'setRank',
      'setHub',
      'renounce',
      'wait',
    ])
  }).timeout(0)
})
