import { remember } from '../../actions/remember'
import { type Body, outcome } from '../command'

type Options = { about?: string; kind?: string; key?: string; path?: string[] }

export const body: Body<Options> = async ({ context, args, options: { about, kind, key, path } }) =>
  outcome(
    await remember(context, { fact: args.join(' '), about, kind, key, paths: path }),
    ({ id }) => `Remembered as ${id}.`,
  )
