import type { Machine } from '../machine'
import { readHomeSetting, writeHomeSetting } from '../sharing/machine-database'
import { insecureFlag } from './insecure-flag'

/** KNOS on a telephone keypad. */
export const DEFAULT_PORT = 5667

const SERVED_AT = 'served at'

/** Notes where teammates reach this machine, so that later shares can tell them. */
export function keepServedUrl(machine: Machine, url: string): void {
  writeHomeSetting(machine, SERVED_AT, url)
}

/** Returns the command that a teammate runs, with the URL of the last `serve`. */
export function joinLine(machine: Machine, owner: string): string {
  const url = readHomeSetting<string>(machine, SERVED_AT) ?? `http://127.0.0.1:${DEFAULT_PORT}`
  return `knos join ${url} --owner ${owner}${insecureFlag(url)}`
}
