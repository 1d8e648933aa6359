import { expect } from 'chai'
import { KnosError } from '../../src/errors'

/** Runs `work`, expects it to fail with a KnosError of this code, and returns the error. */
export async function failsWith(code: string, work: Promise<unknown> | (() => unknown)) {
  const error = await (async () => (typeof work === 'function' ? work() : work))().then(
    () => expect.fail(`Expected ${code}, but it succeeded.`),
    (thrown) => thrown,
  )
  if (!(error instanceof KnosError)) throw error
  expect(error.code, error.message).to.equal(code)
  return error
}
