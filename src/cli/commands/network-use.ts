import { type UseNetworkParameters, useNetwork } from '../../actions/network/use-network'
import { type Body, outcome } from '../command'
import { blocks, section, table } from '../render/layout'

export const body: Body<UseNetworkParameters & { default?: boolean }> = async ({
  context,
  args: [name],
  options,
}) =>
  outcome(
    await useNetwork(context, { ...options, network: name ?? options.network, asDefault: options.default }),
    ({ network, repo, shareAgain }, style) =>
      blocks(
        repo
          ? `${repo} now shares on ${network}.`
          : `Repos that have no network yet will share on ${network}.`,
        section(
          'These are no longer served. Share them again:',
          table(shareAgain.map(({ path, reader, network }) => [path, reader, `made on ${network}`])),
          style,
        ),
      ),
  )
