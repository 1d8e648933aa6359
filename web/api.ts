import { KnosError } from '../src/errors'
import { describeNews } from '../src/text/claim-notes'
import type { Line, Operation } from '../src/viewer/operation'
import type { OPERATIONS } from '../src/viewer/operations'
import { toast } from './parts/toast'

type Operations = typeof OPERATIONS
export type Input<Name extends keyof Operations> = Parameters<Operations[Name]['prepare']>[0]
export type Result<Name extends keyof Operations> =
  Operations[Name] extends Operation<never, infer Value> ? Value : never

export type Watcher = { onStep?: (step: string) => void; onNotice?: (notice: string) => void }

/** Runs an operation and returns its result. Throws the action's own error if it fails. */
export async function call<Name extends keyof Operations>(
  name: Name,
  input: Input<Name>,
  { onStep, onNotice = toast }: Watcher = {},
): Promise<Result<Name>> {
  for await (const line of linesOf<Result<Name>>(name, input)) {
    if ('result' in line) {
      for (const news of describeNews(Object(line.result))) onNotice(news)
      return line.result
    }
    if ('error' in line)
      throw new KnosError(line.error.code, line.error.message, { hint: line.error.hint ?? '' })
    if ('step' in line) onStep?.(line.step)
    else onNotice(line.notice)
  }
  throw stopped()
}

async function* linesOf<Value>(name: string, input: unknown): AsyncGenerator<Line<Value>> {
  try {
    const { body } = await fetch(`api/${name}`, { method: 'POST', body: JSON.stringify(input) })
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
    let rest = ''
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      const lines = (rest + chunk.value).split('\n')
      rest = lines.pop() ?? ''
      for (const line of lines) yield JSON.parse(line)
    }
    if (rest) yield JSON.parse(rest)
  } catch (cause) {
    throw stopped(cause)
  }
}

function stopped(cause?: unknown): KnosError {
  return new KnosError('stopped', 'The viewer has stopped.', {
    hint: 'Run `knos view` again, and open the new link.',
    cause,
  })
}
