import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '../access/context'
import { KnosError, toKnosError } from '../errors'
import type { Checkout } from '../project/project'
import { askTimeoutOf } from '../remote/ask-timeout'
import { BAD_REQUEST } from '../remote/owner-refused'

/** Runs one repo's part of a request. Returns undefined if it failed while another served. */
export type TryRepo<Result> = (
  checkout: Checkout,
  /** `outOfTime` rejects once the other repos have waited long enough for this one's chain. */
  work: (outOfTime: Promise<never>) => Promise<Result>,
) => Promise<Result | undefined>

/**
 * Returns a way to serve one request from several repos, all started together, so that one whose RPC is down
 * or silent costs the others nothing. If none `serves`, a failure is thrown: it is not "nothing shared".
 */
export function repoByRepo<Result>(
  { machine, onNotice }: Context,
  serves: (result: Result) => boolean,
): TryRepo<Result> {
  // Half, so that the reply still comes in time for a teammate who is asking everyone.
  const grace = askTimeoutOf(machine.env) / 2
  const outcomes: Promise<boolean>[] = []
  let onServed = (): void => {}
  const outOfTime = new Promise<void>((resolve) => {
    onServed = resolve
  })
    .then(() => sleep(grace, undefined, { ref: false }))
    .then(() => {
      throw new KnosError('rpc_unreachable', 'Its RPC did not answer in time.', {
        hint: 'Run `knos network` there.',
      })
    })
  outOfTime.catch(() => {})

  return async ({ repo }, work) => {
    const result = work(outOfTime)
    outcomes.push(result.then(serves, () => false))
    try {
      if (serves(await result)) onServed()
      return await result
    } catch (thrown) {
      const { code, message, hint } = toKnosError(thrown)
      if (BAD_REQUEST.test(code) || !(await Promise.all(outcomes)).includes(true)) throw thrown
      onNotice(`${repo.name} was left out of a reply. ${message} ${hint}`)
      return undefined
    }
  }
}
