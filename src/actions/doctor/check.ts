/** One finding. A warning does not make `doctor` fail. */
export type Check = {
  area: 'store' | 'source' | 'host' | 'chain'
  name: string
  status: 'ok' | 'warning' | 'failed'
  detail: string
  /** What to do about anything that is not ok. */
  fix?: string
}
