import { loadFixture, time } from '@nomicfoundation/hardhat-toolbox/network-helpers'
import { expect } from 'chai'
import hre from 'hardhat'
import { compile } from './compile'
import {
  ACCEPTED,
  ADMIN,
  accept,
  admit,
  consent,
  type Founded,
  foundedTeam,
  HUB,
  LAPSED,
  NEVER,
  NONE,
  OPEN,
  offerTo,
  READER,
  roleOf,
  UNKNOWN,
  WITHDRAWN,
  WRITER,
} from './team'

const { ethers } = hre
const DAY = 86_400
const HASH = ethers.id('salted')

describe('KnosTeam', () => {
  let { teams, team, founder, ada, bob, stranger, keys } = {} as Founded
  before(compile)
  beforeEach(async () => {
    ;({ teams, team, founder, ada, bob, stranger, keys } = await loadFixture(foundedTeam))
  })

  const rolesOf = async (account) => {
    const held = await Promise.all(
      [READER, WRITER, ADMIN, HUB].map((rank) => team.hasRole(roleOf(rank), account)),
    )
    return [READER, WRITER, ADMIN, HUB].filter((_, at) => held[at])
  }
  const stateOf = async (key) => (await team.inviteOf(key)).state
  const spellsOf = async (account) =>
    (await team.history(0, 99))
      .filter((spell) => spell.account === account.address)
      .map(({ rank, from, until }) => [rank, from, until])
  const now = async () => BigInt(await time.latest())
  const fails = (call, error, ...args) => {
    const reverted = expect(call).to.be.revertedWithCustomError(team, error)
    return args.length > 0 ? reverted.withArgs(...args) : reverted
  }

  describe('when it is new', () => {
    it('has its founder as admin and hub, and nobody else', async () => {
      expect(await rolesOf(founder)).to.eql([READER, WRITER, ADMIN, HUB])
      expect(await rolesOf(stranger)).to.eql([])
      expect((await team.roster()).map(({ account, sealedName }) => [account, sealedName])).to.eql([
        [founder.address, '0xf0'],
      ])
      expect((await team.settings()).sealedName).to.equal('0xac3e')
    })

    it('cannot be started again, and neither can the code that it runs', async () => {
      const implementation = await ethers.getContractAt('KnosTeam', await teams.IMPLEMENTATION())
      for (const target of [team, implementation])
        await fails(target.initialize(stranger, '0x', '0x'), 'KnosNotFactory')
    })

    it('takes no ETH, and gives no role through the inherited functions', async () => {
      await expect(founder.sendTransaction({ to: team, value: 1 })).to.be.reverted
      expect(await team.hasRole(await team.DEFAULT_ADMIN_ROLE(), founder)).to.equal(false)
      await fails(team.grantRole(roleOf(READER), ada), 'AccessControlUnauthorizedAccount')
      await fails(team.revokeRole(roleOf(HUB), founder), 'AccessControlUnauthorizedAccount')
    })
  })

  describe('invite', () => {
    it('registers several keys at once, and funds each', async () => {
      const sent = team.invite(
        [offerTo(keys[0], { funding: 3 }), offerTo(keys[1], { rank: READER, funding: 4 })],
        { value: 7 },
      )
      await expect(sent).to.changeEtherBalances([keys[0], keys[1], team], [3, 4, 0])
      await expect(sent).to.emit(team, 'Invited').withArgs(keys[1], READER)
      expect([...(await team.inviteKeys())]).to.have.members([keys[0].address, keys[1].address])
      expect(await rolesOf(keys[0])).to.eql([])
    })

    it('refuses ETH that it would keep, or that it lacks', async () => {
      for (const value of [2, 4])
        await fails(team.invite([offerTo(keys[0], { funding: 3 })], { value }), 'KnosWrongFunding')
    })

    it('refuses a key that is zero or was ever used', async () => {
      await team.invite([offerTo(keys[0])])
      await team.withdraw(keys[0])
      for (const key of [keys[0], { address: ethers.ZeroAddress }])
        await fails(team.invite([offerTo(key)]), 'KnosKeyUsed', key.address)
    })

    it('refuses terms that do not go together', async () => {
      for (const terms of [
        { rank: NONE },
        { rank: ADMIN, duration: DAY },
        { rank: HUB, duration: DAY },
        { only: HASH },
      ])
        await fails(team.invite([offerTo(keys[0], terms)]), 'KnosInvalidTerms')
    })

    it('removes and drops a replaced key at once', async () => {
      await admit(team, keys[0], ada)
      await expect(team.invite([offerTo(keys[1], { replaces: ada.address })]))
        .to.emit(team, 'Dropped')
        .withArgs(ada)
      expect([await rolesOf(ada), await team.mayHaveShared(ada)]).to.eql([[], false])
    })
  })

  describe('accept', () => {
    it("admits the member on the invite's terms, and passes the ETH on", async () => {
      await team.invite([offerTo(keys[0], { rank: READER, duration: DAY, only: HASH, sealedName: '0xada0' })])
      const sent = accept(team, keys[0], ada, 5n)
      await expect(sent).to.changeEtherBalances([ada, team], [5, 0])
      await expect(sent)
        .to.emit(team, 'InviteAccepted')
        .withArgs(keys[0], ada)
        .and.to.emit(team, 'RoleGranted')
        .withArgs(roleOf(READER), ada, keys[0])
      expect([...(await team.standingOf(ada))]).to.eql([
        ada.address,
        READER,
        (await now()) + BigInt(DAY),
        HASH,
        '0xada0',
      ])
      expect([await rolesOf(ada), await team.mayHaveShared(ada)]).to.eql([[READER], false])
      expect([await stateOf(keys[0]), (await team.inviteOf(keys[0])).acceptedBy]).to.eql([
        ACCEPTED,
        ada.address,
      ])
      expect(await team.inviteKeys()).to.have.length(0)
    })

    it('works once', async () => {
      await admit(team, keys[0], ada)
      await fails(accept(team, keys[0], bob), 'KnosInviteClosed', ACCEPTED)
    })

    it('cannot be copied from the mempool by another sender', async () => {
      await team.invite([offerTo(keys[0])])
      await fails(
        team.connect(stranger).accept(ada, await consent(team, keys[0], ada)),
        'KnosInviteClosed',
        UNKNOWN,
      )
    })

    it("needs the member's signature, for this key and this team", async () => {
      await team.invite([offerTo(keys[0])])
      const others = [consent(team, keys[0], bob), consent(team, keys[1], ada), consent(teams, keys[0], ada)]
      for (const signature of [...(await Promise.all(others)), '0x'])
        await fails(team.connect(keys[0]).accept(ada, signature), 'KnosInvalidSignature')
    })

    it('cannot change a current member, such as the only admin', async () => {
      await team.invite([offerTo(keys[0], { rank: READER })])
      await fails(accept(team, keys[0], founder), 'KnosAlreadyMember', founder)
    })

    it('lets in again one who has expired, without their old folder limit', async () => {
      await admit(team, keys[0], ada, { rank: READER, duration: DAY, only: HASH })
      await time.increase(DAY)
      await admit(team, keys[1], ada)
      expect([await rolesOf(ada), (await team.standingOf(ada)).only]).to.eql([
        [READER, WRITER],
        ethers.ZeroHash,
      ])
    })

    it('makes a hub of a machine that is no member', async () => {
      await admit(team, keys[0], ada, { rank: HUB })
      expect([await rolesOf(ada), await rolesOf(founder)]).to.eql([[HUB], [READER, WRITER, ADMIN]])
    })
  })

  describe('an unused invite', () => {
    it('lapses in seven days', async () => {
      await team.invite([offerTo(keys[0])])
      await time.increase(7 * DAY - 1)
      expect(await stateOf(keys[0])).to.equal(OPEN)
      await fails(accept(team, keys[0], ada), 'KnosInviteClosed', LAPSED)
    })

    it('lapses for good when its admin stops being one', async () => {
      await admit(team, keys[0], ada, { rank: ADMIN })
      await team.connect(ada).invite([offerTo(keys[1])])
      await team.setRank(ada, ADMIN, NEVER)
      expect(await stateOf(keys[1])).to.equal(OPEN)
      await team.setRank(ada, WRITER, NEVER)
      await team.setRank(ada, ADMIN, NEVER)
      await fails(accept(team, keys[1], bob), 'KnosInviteClosed', LAPSED)
    })

    it('can be withdrawn, which does nothing to a used one', async () => {
      await admit(team, keys[0], ada)
      await team.invite([offerTo(keys[1])])
      await expect(team.withdraw(keys[1])).to.emit(team, 'InviteWithdrawn').withArgs(keys[1])
      await expect(team.withdraw(keys[0])).not.to.emit(team, 'InviteWithdrawn')
      await fails(accept(team, keys[1], bob), 'KnosInviteClosed', WITHDRAWN)
      expect(await stateOf(keys[0])).to.equal(ACCEPTED)
    })
  })

  describe('a membership', () => {
    it('expires with no transaction, stays on the roster, and can be renewed', async () => {
      await admit(team, keys[0], ada, { duration: DAY })
      await time.increase(DAY - 1)
      expect(await rolesOf(ada)).to.eql([READER, WRITER])
      await time.increase(1)
      expect(await rolesOf(ada)).to.eql([])
      expect((await team.roster()).map(({ rank }) => rank)).to.eql([ADMIN, NONE])
      await expect(team.setRank(ada, WRITER, NEVER)).not.to.emit(team, 'RoleRevoked')
      expect(await rolesOf(ada)).to.eql([READER, WRITER])
    })

    it('keeps a folder limit only while it is a reader', async () => {
      await admit(team, keys[0], ada, { rank: READER, only: HASH })
      await team.setRank(ada, READER, (await now()) + 99n)
      expect((await team.standingOf(ada)).only).to.equal(HASH)
      await team.setRank(ada, WRITER, NEVER)
      expect((await team.standingOf(ada)).only).to.equal(ethers.ZeroHash)
    })

    it('cannot be given to a stranger, or changed to terms that make no sense', async () => {
      await fails(team.setRank(stranger, READER, NEVER), 'KnosNotMember', stranger)
      await admit(team, keys[0], ada)
      const soon = (await now()) + 99n
      for (const [rank, expiresAt] of [
        [NONE, NEVER],
        [HUB, NEVER],
        [ADMIN, soon],
        [READER, 1],
      ])
        await fails(team.setRank(ada, rank, expiresAt), 'KnosInvalidTerms')
    })

    it('is ended by an admin, which leaves what was shared unless that is dropped too', async () => {
      await admit(team, keys[0], ada)
      await expect(team.remove(ada, false))
        .to.emit(team, 'RoleRevoked')
        .withArgs(roleOf(WRITER), ada, founder)
      expect([await rolesOf(ada), await team.mayHaveShared(ada), (await team.roster()).length]).to.eql([
        [],
        true,
        1,
      ])
      await team.remove(ada, true)
      expect(await team.mayHaveShared(ada)).to.equal(false)
    })

    it('is ended by its holder renouncing any role that they have', async () => {
      await admit(team, keys[0], ada)
      await team.connect(ada).renounceRole(roleOf(ADMIN), ada)
      expect(await rolesOf(ada)).to.eql([READER, WRITER])
      await team.connect(ada).renounceRole(roleOf(READER), ada)
      expect(await rolesOf(ada)).to.eql([])
    })

    it('cannot end for the last admin, by any route', async () => {
      for (const leave of [
        () => team.remove(founder, false),
        () => team.setRank(founder, WRITER, NEVER),
        () => team.renounceRole(roleOf(READER), founder),
        () => team.invite([offerTo(keys[0], { rank: ADMIN, replaces: founder.address })]),
      ])
        await fails(leave(), 'KnosLastAdmin')
      await admit(team, keys[0], ada, { rank: ADMIN })
      await team.remove(founder, false)
      expect(await rolesOf(founder)).to.eql([])
    })
  })

  describe('the hub', () => {
    it('moves to a member, with a new epoch and no location', async () => {
      await admit(team, keys[0], ada, { rank: READER })
      await team.setHubLocation('0x01')
      await team.setHub(founder)
      expect((await team.settings()).toObject()).to.include({ hubEpoch: 1n, sealedHubLocation: '0x01' })
      await fails(team.setHub(stranger), 'KnosNotMember', stranger)
      await team.setHub(ada)
      expect((await team.settings()).toObject()).to.include({
        hub: ada.address,
        hubEpoch: 2n,
        sealedHubLocation: '0x',
      })
    })

    it('says where it is, as no other member may', async () => {
      await admit(team, keys[0], ada, { rank: HUB })
      await admit(team, keys[1], bob)
      await team.connect(ada).setHubLocation('0x02')
      await fails(team.connect(bob).setHubLocation('0x03'), 'AccessControlUnauthorizedAccount')
      expect((await team.settings()).sealedHubLocation).to.equal('0x02')
    })

    it('can step down and stay a member, leaving no hub', async () => {
      await team.renounceRole(roleOf(HUB), founder)
      expect([await rolesOf(founder), await rolesOf(ethers.ZeroAddress)]).to.eql([
        [READER, WRITER, ADMIN],
        [],
      ])
    })
  })

  describe('the settings and names', () => {
    it('are written by an admin', async () => {
      await team.setInstructions(HASH)
      await team.setPrivateRules(ethers.id('rules'))
      await team.setName(founder, '0xf1')
      await expect(team.reseal(1, '0xac3f')).to.emit(team, 'SettingsChanged')
      expect((await team.settings()).toObject()).to.include({
        instructionsHash: HASH,
        privateRulesHash: ethers.id('rules'),
        keyEpoch: 1n,
        sealedName: '0xac3f',
      })
      expect((await team.standingOf(founder)).sealedName).to.equal('0xf1')
    })
  })

  it('lets no writer, hub or stranger do what an admin does', async () => {
    await admit(team, keys[0], ada)
    await admit(team, keys[1], bob, { rank: HUB })
    const calls = {
      invite: [[offerTo(keys[2])]],
      withdraw: [keys[2]],
      remove: [ada, true],
      setRank: [ada, ADMIN, NEVER],
      setHub: [ada],
      setInstructions: [HASH],
      setPrivateRules: [HASH],
      reseal: [1, '0x'],
      setName: [ada, '0x'],
    }
    for (const caller of [ada, bob, stranger])
      for (const [name, args] of Object.entries(calls))
        await fails(
          team.connect(caller)[name](...args),
          'AccessControlUnauthorizedAccount',
          caller,
          roleOf(ADMIN),
        )
  })

  describe('history', () => {
    it('says who had which rank from when until when, an expiry included', async () => {
      await admit(team, keys[0], ada)
      const joined = await now()
      await team.setRank(ada, READER, joined + 100n)
      const demoted = await now()
      await time.increase(DAY)
      await team.remove(ada, false)
      expect(await spellsOf(ada)).to.eql([
        [WRITER, joined, demoted],
        [READER, demoted, joined + 100n],
      ])
    })

    it('is read in pages', async () => {
      await admit(team, keys[0], ada)
      const ranks = async (skip, count) => (await team.history(skip, count)).map(({ rank }) => rank)
      expect([await ranks(0, 2), await ranks(2, 2), await ranks(9, 2)]).to.eql([[ADMIN, HUB], [WRITER], []])
    })
  })
})
