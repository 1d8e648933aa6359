import { buildModule } from '@nomicfoundation/hardhat-ignition/modules'
import { deployAtFixedAddress } from '../create2'

/** Its constructor deploys KnosTeam. Grants to a team need KnosAccess too, which has a module of its own. */
export default buildModule('KnosTeams', (m) => ({
  teams: deployAtFixedAddress(m, 'KnosTeams', 'IMPLEMENTATION'),
}))
