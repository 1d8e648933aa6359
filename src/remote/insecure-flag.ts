import { isLoopback } from '../text/loopback'

/** Returns what to add to a printed command that dials this URL: plain HTTP beyond loopback must be asked for. */
export function insecureFlag(url: string): string {
  const { protocol, hostname } = new URL(url)
  return protocol === 'http:' && !isLoopback(hostname) ? ' --insecure-http' : ''
}
