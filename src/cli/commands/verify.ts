import { type VerifyParameters, verify } from '../../actions/sharing/verify'
import { type Body, outcome } from '../command'
import { renderGrant } from '../render/sharing'

export const body: Body<VerifyParameters & { with?: string }> = async ({
  context,
  args: [folder = ''],
  options,
}) => {
  const grant = await verify(context, { ...options, folder, reader: options.with })
  return outcome(grant, renderGrant, !grant.live)
}
