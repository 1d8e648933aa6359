import { toKnosError } from '../errors'

/** One finding. A warning does not make `doctor` fail. */
export type Check = {
  area: 'store' | 'source' | 'host' | 'chain'
  name: string
  status: 'ok' | 'warning' | 'failed'
  detail: string
  /** What to do about anything that is not ok. */
  fix?: string
}

/** A check, less what it is a check of. */
export type Finding = Omit<Check, 'area' | 'name'>

/** Returns the finding for a check that threw. */
export function failure(error: unknown): Finding {
  const { message, hint } = toKnosError(error)
  return { status: 'failed', detail: message, fix: hint }
}
