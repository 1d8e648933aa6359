import { type BriefParameters, brief } from '../../actions/agents/brief'
import { type Body, outcome } from '../command'

export const body: Body<BriefParameters> = async ({ context, options, terminal }) => {
  const result = await brief(context, options)
  if (result.truncated || !result.text) terminal.notice('Some of it did not fit. Raise --budget to see more.')
  return outcome(result, ({ text }) => text)
}
