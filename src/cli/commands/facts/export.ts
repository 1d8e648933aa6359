import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { type ExportFactsParameters, exportFacts } from '../../../actions/facts/export-facts'
import { errorCode, KnosError } from '../../../errors'
import { counted } from '../../../text/phrases'
import { printable } from '../../../text/printable'
import { type Body, outcome } from '../../command'

export const body: Body<ExportFactsParameters> = async ({ context, args: [file = '-'], options }) => {
  const format = options.format ?? (/\.(md|markdown)$/i.test(file) ? 'markdown' : 'jsonl')
  const { content, ...result } = await exportFacts(context, { ...options, format })
  if (result.privateLeftOut > 0)
    context.onNotice(`Left out ${counted(result.privateLeftOut, 'private fact')}; --private includes them.`)
  if (file === '-') return outcome({ ...result, content }, () => printable(content).trimEnd())

  const path = resolve(context.cwd, file)
  try {
    writeFileSync(path, content, { mode: options.private ? 0o600 : 0o666 })
  } catch (cause) {
    throw new KnosError('not_writable', `${path} cannot be written (${errorCode(cause)}).`, {
      hint: 'Name a file in a folder that exists and is writable.',
      cause,
    })
  }
  return outcome({ ...result, path }, ({ count, path }) => `Wrote ${counted(count, 'fact')} to ${path}.`)
}
