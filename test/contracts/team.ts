import hre from 'hardhat'
import { address as ACCESS } from '../../src/chain/artifacts/knos-access'

const { ethers } = hre

export const NEVER = 2n ** 64n - 1n
export const NONE = 0n
export const READER = 1n
export const WRITER = 2n
export const ADMIN = 3n
export const HUB = 4n

export const UNKNOWN = 0n
export const OPEN = 1n
export const ACCEPTED = 2n
export const WITHDRAWN = 3n
export const LAPSED = 4n

export const ROLES = ['', 'READER_ROLE', 'WRITER_ROLE', 'ADMIN_ROLE', 'HUB_ROLE'].map((name) =>
  ethers.id(name),
)
export const roleOf = (rank: bigint) => ROLES[Number(rank)]
export const SALT = ethers.id('salt')

/** A team with only its founder, as the founder calls it, and funded accounts for people and invite keys. */
export async function foundedTeam() {
  const [founder, ada, bob, stranger, ...keys] = await ethers.getSigners()
  const { deployedBytecode } = await hre.artifacts.readArtifact('KnosAccess')
  await hre.network.provider.send('hardhat_setCode', [ACCESS, deployedBytecode])
  const access = await ethers.getContractAt('KnosAccess', ACCESS)
  const teams = await ethers.deployContract('KnosTeams')
  await teams.create(SALT, '0xac3e', '0xf0')
  const team = await ethers.getContractAt('KnosTeam', await teams.teamFor(founder, SALT))
  return { access, teams, team, founder, ada, bob, stranger, keys }
}

export type Founded = Awaited<ReturnType<typeof foundedTeam>>

/** A writer's offer with no expiry and no ETH, unless `terms` say otherwise. */
export const offerTo = (key, terms = {}) => ({
  key: key.address,
  rank: WRITER,
  duration: 0,
  replaces: ethers.ZeroAddress,
  only: ethers.ZeroHash,
  funding: 0,
  sealedName: '0x',
  ...terms,
})

/** What a member signs to take one key's invite to one team. */
export const consent = (team, key, member) =>
  member.signTypedData(
    { name: 'KnosTeam', version: '1', chainId: hre.network.config.chainId, verifyingContract: team.target },
    {
      Accept: [
        { name: 'key', type: 'address' },
        { name: 'member', type: 'address' },
      ],
    },
    { key: key.address, member: member.address },
  )

export const accept = async (team, key, member, value = 0n) =>
  team.connect(key).accept(member, await consent(team, key, member), { value })

/** Invites and admits a member. */
export async function admit(team, key, member, terms = {}) {
  await team.invite([offerTo(key, terms)])
  return accept(team, key, member)
}
