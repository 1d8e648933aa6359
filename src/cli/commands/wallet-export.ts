import { exportWallet } from '../../actions/wallet/export-wallet'
import { type Body, outcome } from '../command'

export const body: Body<{ privateKey?: boolean }> = async ({
  context,
  args: [file = ''],
  options: { privateKey },
}) =>
  outcome(
    await exportWallet(context, { file, privateKey }),
    ({ address, file, encrypted }) =>
      `Wrote the ${encrypted ? 'encrypted keystore' : 'unencrypted private key'} of ${address} to ${file}.`,
  )
