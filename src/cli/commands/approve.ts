import { type ApproveClientResult, approveClient } from '../../actions/oauth/approve-client'
import { type ListClientsResult, listClients } from '../../actions/oauth/list-clients'
import { revokeClient } from '../../actions/oauth/revoke-client'
import { KnosError } from '../../errors'
import { describeRedirect, NOT_FROM_OTHERS } from '../../remote/authenticators/oauth/approvals'
import { type Body, outcome } from '../command'
import { blocks, indent, lines, section, table } from '../render/layout'
import { facts, person } from '../render/sharing'
import type { Style } from '../terminal'

type Options = { yes?: boolean; from?: string; list?: boolean; revoke?: string }

export const body: Body<Options> = async ({ context, args, options: { yes, from, list, revoke } }) => {
  if ([args.length > 0, list, revoke !== undefined].filter(Boolean).length !== 1)
    throw new KnosError('usage', 'Give one of a code, --list and --revoke.', {
      hint: 'The code is on the page that the agent opened in your browser.',
    })
  if (list) return outcome(await listClients(context), renderList)
  if (revoke !== undefined)
    return outcome(
      await revokeClient(context, { id: revoke }),
      ({ revoked }) => `${revoked.client} can no longer read from ${revoked.from}.`,
    )
  return outcome(await approveClient(context, { code: args.join(''), yes, from }), (result, style) =>
    renderRequest(result, from, style),
  )
}

function renderRequest(result: ApproveClientResult, named: string | undefined, style: Style): string {
  const { approved, code, client, redirect, askedAt, resource, from, reader, folders } = result
  const details = [
    ['access goes to', style.bold(describeRedirect(redirect))],
    ['asked at', askedAt],
    ['as', reader],
    ['at', resource],
  ] as const
  const rows = folders.map(({ repo, path, sharedBy }) => [
    repo,
    path,
    style.dim(sharedBy ? `from ${sharedBy}` : ''),
  ])
  const again = `knos approve ${code}${named === undefined ? '' : ` --from ${named}`} --yes`
  return blocks(
    lines(
      `A client that calls itself "${client}" ${approved ? 'may now' : 'asks to'} read from ${style.bold(from)}.`,
      indent(facts(details, style)),
    ),
    section(
      `It ${approved ? 'reads' : 'would read'} these, and whatever is shared with you there later`,
      table(rows) || 'Nothing yet.',
      style,
    ),
    approved
      ? lines(
          'Approved. The page in your browser goes on by itself.',
          style.yellow(
            'If somebody else sent you this code, they now read as you. End that with `knos approve --list`, then --revoke.',
          ),
        )
      : lines(
          style.yellow(NOT_FROM_OTHERS),
          `Nothing is approved yet. To approve:\n${indent(style.cyan(again))}`,
        ),
  )
}

function renderList({ connections, unanswered }: ListClientsResult, style: Style): string {
  if (connections.length === 0)
    return `No browser agent is approved${unanswered.length > 0 ? ' where knos could ask' : ''}.`
  return blocks(
    ...connections.map(({ id, client, from, reader, readerName, approvedAt, refreshedAt }) =>
      lines(
        `${style.bold(id)}  ${client}`,
        indent(`reads from ${from} as ${person(reader, readerName)}`),
        indent(style.dim(`approved ${approvedAt}, last refreshed ${refreshedAt}`)),
      ),
    ),
    '`knos approve --revoke <id>` ends one.',
  )
}
