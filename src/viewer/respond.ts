import type { Context } from '../access/context'
import { toKnosError } from '../errors'
import { grouped } from '../text/phrases'
import type { Line, Run } from './operation'

/**
 * Runs an action, and returns its progress and outcome as JSON Lines. The action runs to its end even if
 * the page is closed, so that a transaction is never left half recorded.
 */
export function streamOf(context: Context, run: Run): ReadableStream<Uint8Array> {
  let isOpen = true
  return new ReadableStream({
    async start(stream) {
      const send = (line: Line): void => {
        if (isOpen) stream.enqueue(Buffer.from(`${JSON.stringify(line)}\n`))
      }
      const watched: Context = {
        ...context,
        onProgress: ({ verb = 'Reading', stage, done }) =>
          send({ step: `${verb} ${stage}: ${grouped(done)}` }),
        onNotice: (notice) => send({ notice }),
      }
      send(await run(watched, (step) => send({ step })).then((result) => ({ result }), errorLine))
      if (isOpen) stream.close()
    },
    cancel() {
      isOpen = false
    },
  })
}

/** Returns the line that reports a failure. */
export function errorLine(thrown: unknown): Line {
  const { code, message, hint } = toKnosError(thrown)
  return { error: { code, message, hint } }
}
