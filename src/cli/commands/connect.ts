import { type ConnectResult, connect } from '../../actions/agents/connect'
import { counted } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { renderHost } from '../render/connections'
import { blocks, lines, section } from '../render/layout'
import type { Style } from '../terminal'

export const body: Body<{ write?: boolean }> = async ({ context, args, options }) => {
  const result = await connect(context, { hosts: args, write: options.write })
  return outcome(
    result,
    render,
    result.handshake?.ok === false || result.hosts.some(({ problem }) => problem),
  )
}

function render({ hosts, written, command, handshake }: ConnectResult, style: Style): string {
  const found = hosts.filter(({ status }) => status !== 'not_found')
  const missing = hosts.filter(({ status }) => status === 'not_found').map(({ host }) => host)
  return blocks(
    ...found.map((host) => renderHost(host, style)),
    missing.length > 0 && style.dim(`Not found: ${missing.join(', ')}. Name one to connect it anyway.`),
    handshake &&
      (handshake.ok
        ? `The server answered a handshake with ${counted(handshake.tools.length, 'tool')}.`
        : `${style.red(handshake.error)} Install knos again, then run \`knos connect --write\`.`),
    written && section('Still to do', lines(...found.flatMap(({ steps }) => steps)), style),
    found.some(({ status }) => status === 'would_connect') &&
      lines(
        `Each would run: ${command.join(' ')}`,
        "Nothing was changed. Add --write to do it; knos then also reads these agents' histories.",
      ),
  )
}
