import { buildModule } from '@nomicfoundation/hardhat-ignition/modules'
import { deployAtFixedAddress } from '../create2'

export default buildModule('KnosAccess', (m) => ({ access: deployAtFixedAddress(m, 'KnosAccess', 'NEVER') }))
