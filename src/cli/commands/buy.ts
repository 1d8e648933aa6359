import { type BuyParameters, type BuyResult, buy } from '../../actions/selling/buy'
import { type Body, outcome } from '../command'
import { blocks, indent, lines } from '../render/layout'
import { renderReply } from '../render/reply'
import { facts } from '../render/sharing'
import type { Style } from '../terminal'

type Options = Omit<BuyParameters, 'url' | 'question'>

export const body: Body<Options> = async ({ context, args: [url = '', ...words], options }) =>
  outcome(await buy(context, { ...options, url, question: words.join(' ') }), renderBought)

function renderBought(bought: BuyResult, style: Style): string {
  const { amount, token, payTo, network, transaction, explorerUrl, paidEarlier } = bought.payment
  const rows = [
    ['transaction', transaction],
    ['explorer', explorerUrl],
  ] as const
  return blocks(
    renderReply(bought, style),
    lines(
      `${paidEarlier ? 'Fetched again: you had already paid' : 'Paid'} ${amount} ${token.symbol} to ${payTo} on ${network}.`,
      indent(facts(rows, style)),
    ),
  )
}
