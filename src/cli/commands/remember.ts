import { type RememberParameters, remember } from '../../actions/remember'
import { type Body, outcome } from '../command'
import { lines } from '../render/layout'

type Options = Omit<RememberParameters, 'fact' | 'paths'> & { path?: string[] }

export const body: Body<Options> = async ({ context, args, options }) =>
  outcome(
    await remember(context, { ...options, fact: args.join(' '), paths: options.path }),
    ({ id, message }) => lines(`Remembered as ${id}.`, message),
  )
