import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'chai'
import fc from 'fast-check'
import { checkoutOf } from '../../src/access/admit'
import { grants } from '../../src/actions/sharing/grants'
import { share } from '../../src/actions/sharing/share'
import { unshare } from '../../src/actions/sharing/unshare'
import { status } from '../../src/actions/status'
import { knosHome } from '../../src/machine'
import { Database } from '../../src/store/database'
import { randomAddress } from '../support/chain'
import { startKnos } from '../support/cli'
import { ledgerFiles, ledgerProject, SRC_FILES } from '../support/sharing'

/** `npm run test:soak` runs 100. */
const KILLS = Number(process.env.KILLS ?? 6)

describe('share and unshare, killed at random moments', () => {
  it('lose nothing that was acknowledged, and the next run finishes the work', async function () {
    this.timeout(KILLS * 10_000)
    const { owner, agent, place, machine } = ledgerProject()
    const [reader, earlier] = [randomAddress(), randomAddress()]
    const seen = (onBehalfOf: string) => ledgerFiles(agent, { onBehalfOf })
    const onChain = async () => (await grants(owner)).grants.some((grant) => grant.reader === reader)
    await share(owner, { folders: ['docs'], reader: earlier })

    // Most of a run is Node starting. Its writes begin just before it says that it is sending.
    const timings = new Map<string, { sending: number; ended: number }>()
    const start = (command: string) => startKnos(place, [command, 'src', '--with', reader])
    for (const command of ['share', 'unshare']) {
      const began = performance.now()
      const { child, output, ended } = start(command)
      let sending = 0
      child.stderr.on('data', () => {
        if (output.stderr.includes('Sending')) sending ||= performance.now() - began
      })
      expect((await ended).code).to.equal(0)
      timings.set(command, { sending, ended: performance.now() - began })
    }

    for (const [round, chance] of fc
      .sample(fc.integer({ min: 0, max: 999 }), { seed: 9, numRuns: KILLS, unbiased: true })
      .entries()) {
      const isShare = round % 2 === 0
      const { sending, ended: whole } = timings.get(isShare ? 'share' : 'unshare')
      const { child, ended } = start(isShare ? 'share' : 'unshare')
      if (round % 6 < 2) await sleep((whole * chance) / 1000)
      else
        await Promise.race([ended, new Promise((said) => child.stderr.once('data', said))]).then(() =>
          sleep(((whole - sending) * chance) / 1000),
        )
      child.kill('SIGKILL')
      const acknowledged = (await ended).stdout !== ''

      const [record] = (await status(owner)).shares.filter((each) => each.reader === reader)
      const served = (await seen(reader)) !== 'not_shared'
      if (acknowledged) expect([served, await onChain()]).to.deep.equal([isShare, isShare])
      if (record?.state === 'revoking') expect(served).to.equal(false)
      if (served) expect(await onChain()).to.equal(true)

      await (isShare ? share : unshare)(owner, { folders: ['src'], reader })
      expect(await seen(reader)).to.deep.equal(isShare ? SRC_FILES : 'not_shared')
      expect(await onChain()).to.equal(isShare)
      expect(await seen(earlier)).to.deep.equal(['docs/guide.md'])
    }

    const paths = ['outbox.db', 'local-chain.db', 'sharing.db'].map((name) => join(knosHome(machine), name))
    for (const database of [checkoutOf(owner).access, ...paths.map((path) => new Database(path))])
      expect(database.value('PRAGMA integrity_check')).to.equal('ok')
  })
})
