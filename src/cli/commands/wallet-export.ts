import { exportWallet } from '../../actions/wallet/export-wallet'
import { type Body, outcome } from '../command'

export const body: Body<{ privateKey?: boolean; settlement?: boolean }> = async ({
  context,
  args: [file = ''],
  options: { privateKey, settlement },
}) =>
  outcome(
    await exportWallet(context, { file, privateKey, settlement }),
    ({ address, file, encrypted }) =>
      `Wrote the ${encrypted ? 'encrypted keystore' : 'unencrypted private key'} of ${address} to ${file}.`,
  )
