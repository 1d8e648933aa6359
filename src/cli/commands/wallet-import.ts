import { importWallet } from '../../actions/wallet/import-wallet'
import { describeProtection } from '../../sharing/own-wallet'
import { type Body, outcome } from '../command'
import { readInput } from '../read-input'
import { lines } from '../render/layout'

const MAX_KEYSTORE_BYTES = 64 * 1024

export const body: Body<{ replace?: boolean }> = async ({ context, args: [file], options: { replace } }) => {
  const hint = 'Name a file that holds the key or keystore, or pipe it in. Never type a key as an argument.'
  const text = await readInput(file, { cwd: context.cwd, maxBytes: MAX_KEYSTORE_BYTES, hint })
  return outcome(await importWallet(context, { text, replace }), (data) =>
    lines(
      `Imported ${data.address} into ${data.path}.`,
      describeProtection(data),
      data.backup ? `The old wallet is in ${data.backup}.` : '',
    ),
  )
}
