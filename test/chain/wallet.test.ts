import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import { encryptKeystoreJsonSync, Wallet } from 'ethers'
import fc from 'fast-check'
import { generatePrivateKey, privateKeyToAddress } from 'viem/accounts'
import { parseKeystore } from '../../src/chain/wallet/keystore'
import { exportKey, importKey } from '../../src/chain/wallet/transfer'
import { ensureWallet, findWallet, revealKey, saveKey, unlockWallet } from '../../src/chain/wallet/wallet'
import { seeded } from '../support/property'
import { failsWith } from '../support/rejection'
import { scratchDir, scratchMachine } from '../support/scratch'

/** A machine whose only programs are fakes of the keychain tools, which keep one secret in a file. */
function machineWithKeychain(platform: NodeJS.Platform, { forgetful = false } = {}) {
  const bin = scratchDir('bin')
  const script = `#!/bin/sh
echo "$@" >> ${bin}/arguments
case "$1" in
  store|-i) read -r line; echo "\${line##* }" > ${forgetful ? '/dev/null' : `${bin}/secret`} ;;
  *) read -r secret < ${bin}/secret && echo "$secret" ;;
esac`
  writeFileSync(join(bin, platform === 'darwin' ? 'security' : 'secret-tool'), script, { mode: 0o755 })
  return { bin, machine: { ...scratchMachine({ PATH: bin, KNOS_KEYCHAIN: '' }), platform } }
}

describe('the wallet', () => {
  const key = generatePrivateKey()
  const address = privateKeyToAddress(key)

  it('is made on first need, owner-only, as a keystore that another wallet opens', () => {
    const machine = scratchMachine()
    expect(findWallet(machine)).to.equal(undefined)
    const wallet = ensureWallet(machine)
    expect(wallet).to.include({ created: true, protection: 'none' })
    expect(ensureWallet(machine)).to.deep.equal({ ...wallet, created: false })
    expect([statSync(wallet.path).mode & 0o777, statSync(dirname(wallet.path)).mode & 0o777]).to.deep.equal([
      0o600, 0o700,
    ])
    expect(Wallet.fromEncryptedJsonSync(readFileSync(wallet.path, 'utf8'), '').privateKey).to.equal(
      revealKey(machine),
    )
  })

  it('keeps the first key when a second process makes one too', () => {
    const machine = scratchMachine()
    const first = ensureWallet(machine)
    expect(saveKey(machine, key, { name: 'wallet', replace: false })).to.equal(false)
    expect(unlockWallet(machine).address).to.equal(first.address)
    expect(readdirSync(dirname(first.path))).to.deep.equal(['wallet.json'])
  })

  it('shows its address without the passphrase, and signs only with it', async () => {
    const machine = scratchMachine({ KNOS_PASSPHRASE: 'correct horse' })
    const wallet = ensureWallet(machine)
    expect(unlockWallet(machine).address).to.equal(wallet.address)
    machine.env.KNOS_PASSPHRASE = ''
    expect(findWallet(machine)).to.include({ address: wallet.address, protection: 'passphrase' })
    expect((await failsWith('wallet_locked', () => unlockWallet(machine))).hint).to.include('KNOS_PASSPHRASE')
  })

  for (const platform of ['darwin', 'linux'] as const)
    it(`keeps its passphrase in the keychain on ${platform}, never in an argument`, async () => {
      const { bin, machine } = machineWithKeychain(platform)
      const wallet = ensureWallet(machine)
      expect(wallet.protection).to.equal('keychain')
      expect(unlockWallet(machine).address).to.equal(wallet.address)
      expect(readFileSync(join(bin, 'arguments'), 'utf8')).not.to.include(
        readFileSync(join(bin, 'secret'), 'utf8').trim(),
      )
      writeFileSync(join(bin, 'secret'), 'another\n')
      await failsWith('wallet_locked', () => unlockWallet(machine))
    })

  it('does not rely on a keychain that fails to give the passphrase back', () => {
    expect(ensureWallet(machineWithKeychain('linux', { forgetful: true }).machine).protection).to.equal(
      'none',
    )
  })

  it('yields to KNOS_PRIVATE_KEY, which other named wallets ignore', () => {
    const machine = scratchMachine({ KNOS_PRIVATE_KEY: ` ${key.slice(2)}\n` })
    expect(ensureWallet(machine)).to.include({ address, path: null, protection: 'environment' })
    expect(unlockWallet(machine, 'other').address).not.to.equal(address)
  })

  it('never repeats a bad key in an error', async () => {
    for (const bad of [key.slice(0, -1), `0x${'f'.repeat(64)}`]) {
      const error = await failsWith('bad_key', () => findWallet(scratchMachine({ KNOS_PRIVATE_KEY: bad })))
      expect(`${error.stack}${error.hint}${error.cause}`).not.to.include(bad.slice(2, 20))
    }
  })

  it('leaves a damaged keystore alone', async () => {
    const machine = scratchMachine()
    const { path } = ensureWallet(machine)
    writeFileSync(path, '{"version":')
    await failsWith('wallet_damaged', () => ensureWallet(machine))
    expect(readFileSync(path, 'utf8')).to.equal('{"version":')
  })

  it("imports another wallet's keystore, and keeps the key it replaces", async () => {
    const machine = scratchMachine({ KNOS_FILE_PASSPHRASE: 'wrong' })
    const old = ensureWallet(machine)
    const keystore = encryptKeystoreJsonSync({ address, privateKey: key }, 'right', { scrypt: { N: 1024 } })
    await failsWith('wallet_locked', () => importKey(machine, keystore, { replace: true }))
    machine.env.KNOS_FILE_PASSPHRASE = 'right'
    await failsWith('wallet_exists', () => importKey(machine, keystore, { replace: false }))
    const backup = importKey(machine, keystore, { replace: true })
    expect(revealKey(machine)).to.equal(key)
    importKey(machine, readFileSync(backup, 'utf8'), { replace: true })
    expect(findWallet(machine).address).to.equal(old.address)
  })

  it('exports to a new file only, and unencrypted only when told to', async () => {
    const machine = scratchMachine()
    const file = join(scratchDir(), 'key')
    await failsWith('no_wallet', () => exportKey(machine, file, { bare: true }))
    importKey(machine, key, { replace: false })
    await failsWith('no_passphrase', () => exportKey(machine, file, { bare: false }))
    exportKey(machine, file, { bare: true })
    expect(readFileSync(file, 'utf8')).to.equal(`${key}\n`)
    expect(statSync(file).mode & 0o777).to.equal(0o600)
    await failsWith('bad_file', () => exportKey(machine, file, { bare: true }))
  })

  it('takes no other text for a keystore, nor one that would take minutes to open', () => {
    fc.assert(
      fc.property(fc.oneof(fc.json(), fc.string()), (text) => parseKeystore(text) === undefined),
      seeded(100),
    )
    const keystore = JSON.parse(readFileSync(ensureWallet(scratchMachine()).path, 'utf8'))
    keystore.crypto.kdfparams.n = 2 ** 30
    expect(parseKeystore(JSON.stringify(keystore))).to.equal(undefined)
  })
})
