import { createReadStream } from 'node:fs'
import { resolve } from 'node:path'
import { importFacts } from '../../../actions/facts/import-facts'
import { errorCode, KnosError } from '../../../errors'
import { checkLimit, LIMITS } from '../../../limits'
import { decodeByGuess, decodeExactly } from '../../../text/decode'
import { counted, grouped } from '../../../text/phrases'
import { type Body, outcome } from '../../command'
import { lines } from '../../render/layout'

const HINT = 'Name an export in JSON Lines, a Markdown file such as CLAUDE.md, or - for standard input.'

export const body: Body<{ personal?: boolean; encoding?: string }> = async ({
  context,
  args: [file = ''],
  options: { personal, encoding },
}) => {
  const bytes = await readAll(
    file === '-' ? process.stdin : createReadStream(resolve(context.cwd, file)),
    file,
  )
  const exact = decodeExactly(bytes, encoding)
  const guess = exact === undefined && encoding === undefined ? decodeByGuess(bytes) : undefined
  const content = exact ?? guess?.text
  if (content === undefined)
    throw new KnosError(
      'bad_import',
      `${file} is not ${encoding ?? 'UTF-8'} text, so nothing was imported.`,
      {
        hint: 'Save it as UTF-8, or name its encoding: --encoding gbk, big5, shift_jis, euc-kr, windows-1252…',
      },
    )
  if (content.includes('\0'))
    throw new KnosError('bad_import', `${file} holds a NUL byte, so it is not a text file.`, { hint: HINT })
  return outcome(
    {
      ...(await importFacts(context, { content, personal })),
      ...(guess && { guessedEncoding: guess.encoding }),
    },
    ({ imported, skipped, retired, conflicts, ignoredFields }) =>
      imported + skipped === 0
        ? `${file} has no facts. In Markdown, each bullet is one.`
        : lines(
            `Imported ${counted(imported, 'fact')}${skipped > 0 ? `; ${grouped(skipped)} already known` : ''}.`,
            guess && `The encoding was guessed to be ${guess.encoding}. --encoding names another.`,
            retired > 0 && `Retired ${counted(retired, 'fact')} that the file replaces.`,
            conflicts > 0 &&
              `${grouped(conflicts)} may conflict with what was here: see \`knos facts conflicts\`.`,
            ignoredFields && `Passed over fields that knos does not know: ${ignoredFields.join(', ')}.`,
          ),
  )
}

async function readAll(stream: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of stream) {
      chunks.push(chunk)
      size += chunk.length
      if (size > LIMITS.importBytes) break
    }
  } catch (cause) {
    throw new KnosError('bad_import', `${name} cannot be read (${errorCode(cause)}).`, { hint: HINT, cause })
  }
  checkLimit(name, size, LIMITS.importBytes, 'bytes or more')
  return Buffer.concat(chunks)
}
