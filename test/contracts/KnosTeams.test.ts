import { loadFixture, time } from '@nomicfoundation/hardhat-toolbox/network-helpers'
import { expect } from 'chai'
import hre from 'hardhat'
import { compile } from './compile'
import { admit, type Founded, foundedTeam, NEVER, NONE, READER, SALT, WRITER } from './team'

const { ethers } = hre
const [SRC, DOCS, HR] = ['src', 'docs', 'hr'].map((name) => ethers.id(name))

describe('KnosTeams', () => {
  let { access, teams, team, founder, ada, bob, stranger, keys } = {} as Founded
  before(compile)
  beforeEach(async () => {
    ;({ access, teams, team, founder, ada, bob, stranger, keys } = await loadFixture(foundedTeam))
  })

  const grant = (owner, folderId, expiresAt = NEVER) =>
    access.connect(owner).share(folderId, team, expiresAt, '')
  const liveOf = async (owners, folderIds) => [
    ...(
      await teams.check(
        team,
        founder,
        owners.map((owner) => ({ owner: owner.address, folderIds })),
      )
    ).live,
  ]

  describe('create', () => {
    it('makes a team at an address that its founder knew, and nobody else could take', async () => {
      const address = await teams.teamFor(stranger, SALT)
      expect([address === team.target, await teams.isTeam(address)]).to.eql([false, false])
      await expect(teams.connect(stranger).create(SALT, '0x', '0x'))
        .to.emit(teams, 'TeamCreated')
        .withArgs(address, stranger)
      expect(await teams.isTeam(address)).to.equal(true)
    })

    it('makes no second team from the same salt, and takes no ETH', async () => {
      await expect(teams.create(SALT, '0x', '0x')).to.be.revertedWithCustomError(teams, 'FailedDeployment')
      await expect(founder.sendTransaction({ to: teams, value: 1 })).to.be.reverted
    })
  })

  describe('check', () => {
    it("gives the block, the reader's standing and the team's settings", async () => {
      await admit(team, keys[0], ada)
      const verdict = await teams.check(team, ada, [])
      const { number, timestamp } = await ethers.provider.getBlock('latest')
      expect([verdict.chainId, verdict.blockNumber, verdict.timestamp]).to.eql(
        [hre.network.config.chainId, number, timestamp].map(BigInt),
      )
      expect([verdict.reader.rank, verdict.settings.hub]).to.eql([WRITER, founder.address])
      expect((await teams.check(team, stranger, [])).reader.rank).to.equal(NONE)
    })

    it("marks each owner's folders that are granted to the team now", async () => {
      await admit(team, keys[0], ada)
      await grant(founder, SRC)
      await grant(ada, HR)
      await grant(ada, DOCS, BigInt(await time.latest()) + 60n)
      await access.share(DOCS, bob, NEVER, '')
      expect(await liveOf([founder, ada], [SRC, DOCS, HR])).to.eql([0b001n, 0b110n])
      await time.increase(60)
      await access.unshare(SRC, team)
      expect(await liveOf([founder, ada], [SRC, DOCS, HR])).to.eql([0b000n, 0b100n])
    })

    it('counts the grants of a removed writer, but not of a dropped one, a reader or a stranger', async () => {
      await admit(team, keys[0], ada)
      await admit(team, keys[1], bob, { rank: READER })
      for (const owner of [ada, bob, stranger]) await grant(owner, SRC)
      await team.remove(ada, false)
      expect(await liveOf([ada, bob, stranger], [SRC])).to.eql([1n, 0n, 0n])
      await team.remove(ada, true)
      expect(await liveOf([ada], [SRC])).to.eql([0n])
    })

    it("looks at no more than 50 of one owner's folders", async () => {
      await grant(founder, SRC)
      expect(await liveOf([founder], Array(51).fill(SRC))).to.eql([2n ** 50n - 1n])
    })

    it('refuses a contract that only looks like a team', async () => {
      const lookAlike = await teams.IMPLEMENTATION()
      await expect(teams.check(lookAlike, founder, []))
        .to.be.revertedWithCustomError(teams, 'KnosUnknownTeam')
        .withArgs(lookAlike)
    })
  })
})
