import { grants } from '../../actions/sharing/grants'
import type { NetworkFlags } from '../../chain/network-choice'
import { type Body, outcome } from '../command'
import { blocks } from '../render/layout'
import { renderGrant } from '../render/sharing'

export const body: Body<NetworkFlags> = async ({ context, options }) =>
  outcome(await grants(context, options), (data, style) =>
    blocks(
      ...data.grants.map((grant) => renderGrant(grant, style)),
      data.grants.length === 0 && `No grants on ${data.network}.`,
      ...data.pending.map((hash) => style.yellow(`Transaction ${hash} is not mined yet.`)),
      ...data.unchecked.map(
        (owner) => `${owner} shares on their own local network, which no other machine can read.`,
      ),
    ),
  )
