import { type JoinParameters, type JoinResult, join } from '../../actions/sharing/join'
import { type Body, outcome } from '../command'
import { blocks, indent, lines, table } from '../render/layout'
import { person } from '../render/sharing'
import type { Style } from '../terminal'

export const body: Body<JoinParameters> = async ({ context, args: [url = ''], options }) => {
  const joined = await join(context, { ...options, url })
  return outcome(
    joined,
    render,
    joined.folders.some(({ verified }) => verified === false),
  )
}

function render({ url, owner, ownerName, reader, folders }: JoinResult, style: Style): string {
  const check = ({ verified, network }: JoinResult['folders'][number]): string => {
    if (verified === null) return style.yellow("cannot be checked: it is on the owner's local network")
    return verified ? style.green(`confirmed on ${network}`) : style.red(`not found on ${network}`)
  }
  const rows = folders.map((folder) => [
    `${folder.path} in ${folder.repo}`,
    check(folder),
    folder.expiresAt ? `until ${folder.expiresAt}` : '',
  ])
  return blocks(
    lines(`Joined ${person(owner, ownerName)} at ${url}.`, indent(table(rows))),
    folders.length === 0
      ? `Nothing shared with you. Your address is ${reader}: send it to them, and run this again once they have shared.`
      : `Your agents can now search with from: "${ownerName ?? owner}", or ask everyone with on_behalf_of: "me". To try it:\n${indent(style.cyan(`knos ask --from ${ownerName ?? owner} <question>`))}`,
  )
}
