import { InvalidRequestError } from '@modelcontextprotocol/sdk/server/auth/errors.js'

/** Returns a parameter, or throws `invalid_request`. An empty one counts as left out. */
export function required(parameters: URLSearchParams, name: string): string {
  const value = parameters.get(name)
  if (value) return value
  throw new InvalidRequestError(`${name} is missing.`)
}

/** Returns the parameters, unless one has two values: a proxy and this server might each read another. */
export function withoutRepeats(parameters: URLSearchParams): URLSearchParams {
  const last = new Map(parameters)
  if ([...parameters].every(([name, value]) => last.get(name) === value)) return parameters
  throw new InvalidRequestError('A parameter has more than one value.')
}
