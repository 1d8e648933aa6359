import { disconnect } from '../../actions/agents/disconnect'
import { type Body, outcome } from '../command'
import { renderHost } from '../render/connections'
import { blocks } from '../render/layout'

export const body: Body<{ dryRun?: boolean }> = async ({ context, args, options }) => {
  const result = await disconnect(context, { hosts: args, dryRun: options.dryRun })
  return outcome(
    result,
    ({ hosts }, style) =>
      blocks(
        ...hosts.filter(({ status }) => status !== 'unchanged').map((host) => renderHost(host, style)),
      ) || 'Nothing to disconnect.',
    result.hosts.some(({ problem }) => problem),
  )
}
