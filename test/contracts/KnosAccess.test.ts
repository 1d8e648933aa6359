import { loadFixture, time } from '@nomicfoundation/hardhat-toolbox/network-helpers'
import { expect } from 'chai'
import fc from 'fast-check'
import hre from 'hardhat'
import { compile } from './compile'

const { ethers } = hre
const NEVER = 2n ** 64n - 1n
const SRC = ethers.id('src')
const DOCS = ethers.id('docs')

const roleOf = (owner, folderId) =>
  ethers.keccak256(
    ethers.AbiCoder.defaultAbiCoder().encode(['address', 'bytes32'], [owner.address, folderId]),
  )

async function deployed() {
  const [deployer, owner, reader, stranger] = await ethers.getSigners()
  const access = (await ethers.deployContract('KnosAccess')).connect(owner)
  return { access, deployer, owner, reader, stranger, role: roleOf(owner, SRC) }
}

describe('KnosAccess', () => {
  let { access, deployer, owner, reader, stranger, role } = {} as Awaited<ReturnType<typeof deployed>>
  before(compile)
  beforeEach(async () => {
    ;({ access, deployer, owner, reader, stranger, role } = await loadFixture(deployed))
  })

  const shareFor = async (seconds) => {
    const expiresAt = (await time.latest()) + seconds
    await access.share(SRC, reader, expiresAt, '')
    return expiresAt
  }

  describe('share', () => {
    it('grants one folder to one reader, and says so', async () => {
      await expect(access.share(SRC, reader, NEVER, ''))
        .to.emit(access, 'Shared')
        .withArgs(owner, reader, SRC, NEVER, '')
        .and.to.emit(access, 'RoleGranted')
        .withArgs(role, reader, owner)
      expect(await access.roleFor(owner, SRC)).to.equal(role)
      expect(await access.hasRole(role, reader)).to.equal(true)
      expect(await access.hasRole(role, stranger)).to.equal(false)
      expect(await access.hasRole(roleOf(owner, DOCS), reader)).to.equal(false)
    })

    it('refuses the zero address', async () => {
      await expect(access.share(SRC, ethers.ZeroAddress, NEVER, '')).to.be.revertedWithCustomError(
        access,
        'KnosInvalidReader',
      )
    })

    it('refuses an expiry that is not after the block', async () => {
      const now = (await time.latest()) + 10
      await time.setNextBlockTimestamp(now)
      await expect(access.share(SRC, reader, now, ''))
        .to.be.revertedWithCustomError(access, 'KnosExpiryInPast')
        .withArgs(now)
    })

    it('is live until the second before its expiry', async () => {
      const expiresAt = await shareFor(100)
      await time.increaseTo(expiresAt - 1)
      expect(await access.hasRole(role, reader)).to.equal(true)
      await time.increaseTo(expiresAt)
      expect(await access.hasRole(role, reader)).to.equal(false)
    })

    it('emits nothing for the same terms', async () => {
      await access.share(SRC, reader, NEVER, '')
      const receipt = await (await access.share(SRC, reader, NEVER, '')).wait()
      expect(receipt.logs).to.deep.equal([])
    })

    it('publishes a name for a grant that already stands, without granting the role again', async () => {
      await access.share(SRC, reader, NEVER, '')
      const again = access.share(SRC, reader, NEVER, 'src')
      await expect(again).to.emit(access, 'Shared').withArgs(owner, reader, SRC, NEVER, 'src')
      await expect(again).not.to.emit(access, 'RoleGranted')
    })

    it('renews an expired grant', async () => {
      await time.increaseTo(await shareFor(100))
      await expect(access.share(SRC, reader, NEVER, '')).to.emit(access, 'RoleGranted')
      expect(await access.grantsOf(owner, reader)).to.deep.equal([[SRC, role, NEVER, true]])
    })

    it('keeps the caller as owner in a batch', async () => {
      const call = (id) => access.interface.encodeFunctionData('share', [id, reader.address, NEVER, ''])
      await access.multicall([call(SRC), call(DOCS)])
      expect((await access.grantsOf(owner, reader)).map((grant) => grant.folderId)).to.deep.equal([SRC, DOCS])
    })
  })

  describe('unshare', () => {
    it('ends the grant, and says so', async () => {
      await access.share(SRC, reader, NEVER, '')
      await expect(access.unshare(SRC, reader))
        .to.emit(access, 'Unshared')
        .withArgs(owner, reader, SRC)
        .and.to.emit(access, 'RoleRevoked')
        .withArgs(role, reader, owner)
      expect(await access.hasRole(role, reader)).to.equal(false)
    })

    it('does nothing when there is no grant', async () => {
      expect((await (await access.unshare(SRC, reader)).wait()).logs).to.deep.equal([])
    })

    it('removes an expired grant from the lists', async () => {
      const expiresAt = await shareFor(100)
      await time.increaseTo(expiresAt)
      expect(await access.grantsOf(owner, reader)).to.deep.equal([[SRC, role, BigInt(expiresAt), false]])
      await expect(access.unshare(SRC, reader)).to.emit(access, 'Unshared')
      expect(await access.grantsOf(owner, reader)).to.deep.equal([])
    })

    it('lists a reader until their last folder goes', async () => {
      await access.share(SRC, reader, NEVER, '')
      await access.share(DOCS, reader, NEVER, '')
      await access.unshare(SRC, reader)
      expect(await access.readersOf(owner)).to.deep.equal([reader.address])
      await access.unshare(DOCS, reader)
      expect(await access.readersOf(owner)).to.deep.equal([])
    })
  })

  describe('anyone else', () => {
    beforeEach(() => access.share(SRC, reader, NEVER, ''))

    it('cannot grant or revoke the role, be they deployer, owner or reader', async () => {
      for (const caller of [deployer, owner, reader])
        for (const method of ['grantRole', 'revokeRole'])
          await expect(access.connect(caller)[method](role, stranger)).to.be.revertedWithCustomError(
            access,
            'AccessControlUnauthorizedAccount',
          )
    })

    it('cannot pass a grant on, or end it, by using the same folder id', async () => {
      await access.connect(reader).share(SRC, stranger, NEVER, '')
      await access.connect(stranger).unshare(SRC, reader)
      expect(await access.hasRole(role, stranger)).to.equal(false)
      expect(await access.hasRole(role, reader)).to.equal(true)
      expect(await access.readersOf(owner)).to.deep.equal([reader.address])
    })

    it('can renounce their own grant and no other', async () => {
      await expect(access.connect(stranger).renounceRole(role, reader)).to.be.revertedWithCustomError(
        access,
        'AccessControlBadConfirmation',
      )
      await expect(access.connect(reader).renounceRole(role, reader))
        .to.emit(access, 'Unshared')
        .withArgs(owner, reader, SRC)
      expect(await access.readersOf(owner)).to.deep.equal([])
    })

    it('cannot send it funds', async () => {
      await expect(stranger.sendTransaction({ to: access.target, value: 1n })).to.be.reverted
    })
  })

  it('names the block that answers', async () => {
    const { number, timestamp } = await ethers.provider.getBlock('latest')
    expect(await access.head()).to.deep.equal([31337n, BigInt(number), BigInt(timestamp)])
  })

  it('lets only an owner change their grants, and keeps the lists true to hasRole, in any sequence', async () => {
    const people = [deployer, owner, reader]
    const person = fc.constantFrom(...people.keys())
    const step = fc.record({
      action: fc.constantFrom(
        'share',
        'share',
        'share',
        'unshare',
        'renounce',
        'grantRole',
        'revokeRole',
        'wait',
      ),
      caller: person,
      other: person,
      target: person,
      folderId: fc.constantFrom(SRC, DOCS),
      seconds: fc.option(fc.integer({ min: 2, max: 20 })),
    })

    const play = async (model, { action, folderId, seconds, ...who }) => {
      const [caller, other, target] = [who.caller, who.other, who.target].map((index) => people[index])
      const as = access.connect(caller)
      if (action === 'wait') await time.increase(seconds ?? 1)
      else if (action === 'share') {
        const expiresAt = seconds ? BigInt((await time.latest()) + 60 + seconds) : NEVER
        await as.share(folderId, target, expiresAt, '')
        model.set(roleOf(caller, folderId) + target.address, expiresAt)
        if (seconds) await time.increaseTo(expiresAt - BigInt(seconds))
      } else if (action === 'unshare') {
        await as.unshare(folderId, target)
        model.delete(roleOf(caller, folderId) + target.address)
      } else if (action === 'renounce') {
        await as.renounceRole(roleOf(other, folderId), caller)
        model.delete(roleOf(other, folderId) + caller.address)
      } else await expect(as[action](roleOf(other, folderId), target)).to.be.reverted
    }

    const compare = async (model) => {
      const now = BigInt(await time.latest())
      for (const from of people) {
        const readers = []
        for (const to of people) {
          const expected = []
          for (const folderId of [SRC, DOCS]) {
            const id = roleOf(from, folderId)
            const expiresAt = model.get(id + to.address) ?? 0n
            expect(await access.hasRole(id, to)).to.equal(now < expiresAt)
            if (expiresAt) expected.push(String([folderId, id, expiresAt, now < expiresAt]))
          }
          expect([...(await access.grantsOf(from, to))].map(String)).to.have.members(expected)
          if (expected.length > 0) readers.push(to.address)
        }
        expect([...(await access.readersOf(from))]).to.have.members(readers)
      }
    }

    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 30 }), async (steps) => {
        await loadFixture(deployed)
        const model = new Map()
        for (const [index, next] of steps.entries()) {
          await play(model, next)
          if (index % 6 === 5) await compare(model)
        }
      }),
      { seed: 84532, numRuns: 8 },
    )
  })
})
