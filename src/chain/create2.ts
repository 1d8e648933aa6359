/** The standard CREATE2 deployer, which most chains have at this address. Call it with salt, then code. */
export const DEPLOYER = '0x4e59b44847b379578588920cA78FbF26c0B4956C'

/** Its runtime code, for the embedded chain and development nodes, which start without it. */
export const DEPLOYER_CODE =
  '0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffe03601600081602082378035828234f58015156039578182fd5b8082525050506014600cf3'

/** "knos", padded. With the bytecode it fixes the contract's address on every chain. */
export const SALT = '0x6b6e6f7300000000000000000000000000000000000000000000000000000000'
