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

/** `repo` is another of the workspace's than the one that the page shows. */
type CallOptions = Watcher & { repo?: string | undefined }

/** Runs an operation and returns its result. Throws the action's own error if it fails. */
export async function call<Name extends keyof Operations>(
  name: Name,
  input: Input<Name>,
  { onStep, onNotice = toast, repo }: CallOptions = {},
): Promise<Result<Name>> {
  const query = repo === undefined ? location.search : `?${new URLSearchParams({ repo })}`
  for await (const line of linesOf<Result<Name>>(`api/${name}${query}`, input)) {
    if ('result' in line) {
      for (const news of describeNews(Object(line.result))) onNotice(news)
      return line.result
    }
    // Another launch has taken this one's port.
    if ('error' in line && line.error.code === 'no_token') throw restarted()
    if ('error' in line)
      throw new KnosError(line.error.code, line.error.message, { hint: line.error.hint ?? '' })
    if ('step' in line) onStep?.(line.step)
    else onNotice(line.notice)
  }
  throw stopped()
}

async function* linesOf<Value>(url: string, input: unknown): AsyncGenerator<Line<Value>> {
  try {
    const { body } = await fetch(url, { method: 'POST', body: JSON.stringify(input) })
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

function restarted(): KnosError {
  return new KnosError('stopped', 'The viewer has been started again.', {
    hint: 'Open the new link that `knos view` printed.',
  })
}
