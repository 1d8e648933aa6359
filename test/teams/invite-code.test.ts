import { expect } from 'chai'
import { keccak256, slice, toHex } from 'viem'
import { point } from '../../src/actions/point'
import { remember } from '../../src/actions/remember'
import { KnosError } from '../../src/errors'
import { findCredentials } from '../../src/secrets/find-credentials'
import { type InviteCode, readCode, writeCode } from '../../src/sharing/teams/invite-code'
import { frameCode } from '../../src/text/invite-frame'
import { scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { writeClaudeSession } from '../support/sessions'
import { filesHolding } from '../support/store-files'

const held = (seed: number, extra: Partial<InviteCode> = {}): InviteCode => ({
  network: 'base-sepolia',
  team: '0x8309Ee9Ba81641ca5ECC041f71945881a2C118cD',
  teamName: 'acme',
  key: keccak256(toHex(seed)),
  secret: slice(keccak256(toHex(`secret ${seed}`)), 0, 16),
  only: null,
  ...extra,
})
const code = writeCode(held(1))
const broken = (text: string, width: number, by: string) =>
  text.match(new RegExp(`.{1,${width}}`, 'g'))?.join(by) ?? ''
const WRAPPINGS: ((text: string) => string)[] = [
  (text) => text,
  (text) => `  "${text}"\n`,
  (text) => `“${text.toUpperCase()}”.`,
  (text) => `\`\`\`\nknos join ${text}\n\`\`\` see you at 10`,
  (text) => broken(text, 7, ' '),
  (text) => broken(text, 40, '\r\n> '),
  (text) => broken(text, 60, ' \\\n    '),
  (text) => broken(text, 50, '\u00ad\u200b'),
  (text) => JSON.stringify(broken(text, 72, '\n')),
]
const errorOf = (text: string) => {
  try {
    readCode(text)
  } catch (error) {
    return (error as KnosError).code
  }
  return 'accepted'
}

describe('an invite code', () => {
  it('gives back what it holds, however it was wrapped', () => {
    const only = { repo: 'shop', root: 'a'.repeat(40), folders: ['docs', 'src/café'] }
    const kinds = [{}, { network: 'local' }, { network: '31337', teamName: 'équipe-7' }, { only }]
    for (let seed = 0; seed < 40; seed++) {
      const contents = held(seed, kinds[seed % kinds.length])
      for (const wrap of WRAPPINGS) expect(readCode(wrap(writeCode(contents)))).to.deep.equal(contents)
    }
  })

  it('is called mistyped for any one wrong character, and for any two that are swapped', () => {
    for (let at = 'knosinvite'.length; at < code.length; at++) {
      for (const wrong of '07oz'.replace(code[at], ''))
        expect(errorOf(code.slice(0, at) + wrong + code.slice(at + 1)), `${wrong} at ${at}`).to.equal(
          'code_mistyped',
        )
      const swapped = code.slice(0, at) + code.slice(at + 1, at + 2) + code[at] + code.slice(at + 2)
      if (swapped !== code) expect(errorOf(swapped), `swap at ${at}`).to.equal('code_mistyped')
    }
  })

  it('is called cut wherever it ends early, starts late or lacks a line', () => {
    for (let at = 'knosinvite'.length; at < code.length; at++)
      expect(errorOf(code.slice(0, at)), `${at}`).to.equal('code_cut')
    expect(errorOf(code.slice(5))).to.equal('code_cut')
    expect(errorOf(code.slice(0, 40) + code.slice(80))).to.equal('code_cut')
  })

  it('is refused if there are two, none, or one from a later version', async () => {
    await failsWith('bad_code', () => readCode(`${code}\n${writeCode(held(2))}`))
    await failsWith('bad_code', () => readCode('hello'))
    const later = await failsWith('bad_code', () => readCode(frameCode('2'.repeat(140))))
    expect(later.hint).to.include('Upgrade')
  })

  it('is a credential, wrapped or not, and even when it is damaged', async () => {
    const damaged = [code.slice(0, -9), `${code.slice(0, 30)}z${code.slice(31)}`]
    for (const each of [code, ...damaged])
      for (const wrap of WRAPPINGS) {
        const text = `Bob can use ${wrap(each)} when he is back`
        const spans = await findCredentials(text)
        expect(
          spans.map(({ rule }) => rule),
          text,
        ).to.deep.equal(['knos-invite'])
        const left = (text.slice(0, spans[0].start) + text.slice(spans[0].end))
          .toLowerCase()
          .replace(/\W/g, '')
        // The key and the secret, less the public fields before them and the name and checksum after.
        for (const part of code.slice(55, -12).match(/.{6}/g) ?? []) expect(left).not.to.include(part)
        expect(left).to.match(/^bobcanuse.*whenheisback$/)
      }
  })

  it('is cut from the session turns, commit messages and facts that the memory stores', async () => {
    const { repo, machine, owner } = scratchProject()
    const wrapped = broken(code, 60, '\n')
    repo.commit(`Onboard the zebra with ${wrapped}`, { 'a.md': 'One.\n' })
    writeClaudeSession(machine.home, {
      directory: repo.root,
      beats: [{ person: `Send the zebra ${wrapped}` }],
    })
    await point(owner)
    expect((await remember(owner, { fact: `The zebra joins with ${wrapped}` })).message).to.include(
      'left out',
    )
    const texts = await textsOf(owner, 'zebra')
    expect(texts.filter((text) => text.includes('[invite code]'))).to.have.length(3)
    expect(filesHolding(machine, 'zebra')).not.to.deep.equal([])
    expect(filesHolding(machine, code.slice(62, 80))).to.deep.equal([])
  })

  it('is not seen in talk of invites', async () => {
    const text =
      'Codes start with knosinvite, and knos invites 0x8309Ee9Ba81641ca5ECC041f71945881a2C118cD by one.'
    expect(await findCredentials(text)).to.deep.equal([])
  })

  it('is left out of any error that quotes it, whole or shortened', () => {
    const error = new KnosError('usage', `"${code.slice(0, 90)}…" is not a folder.`, {
      hint: `Try ${code} again.`,
    })
    expect([error.message, error.hint]).to.deep.equal([
      '"[invite code]…" is not a folder.',
      'Try [invite code] again.',
    ])
  })
})
