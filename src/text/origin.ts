import { KnosError } from '../errors'
import { isLoopback } from './loopback'

/** Returns the origin that a person typed as a server's URL. Plain HTTP beyond loopback must be asked for. */
export function parseOrigin(typed: string, { insecureHttp = false }: { insecureHttp?: boolean }): string {
  const url = URL.canParse(typed.trim()) ? new URL(typed.trim()) : undefined
  if (
    !url ||
    !/^https?:$/.test(url.protocol) ||
    url.username ||
    url.password ||
    !/^\/(mcp\/?)?$/.test(url.pathname)
  )
    throw new KnosError('bad_url', "That is not a server's URL.", {
      hint: 'Give a scheme, a host and perhaps a port, with no path: https://knos.example.com or http://127.0.0.1:5667.',
    })
  if (url.protocol === 'http:' && !isLoopback(url.hostname) && !insecureHttp) throw plainHttp(url.origin)
  return url.origin
}

/** Returns the origin that a person typed as an owner's URL, which may also be `knos://` and a key. */
export function parseOwnerOrigin(typed: string, options: { insecureHttp?: boolean }): string {
  const text = typed.trim().toLowerCase()
  if (!text.startsWith('knos:')) return parseOrigin(typed, options)
  const origin = /^(knos:\/\/[\da-f]{64})(\/(mcp\/?)?)?$/.exec(text)?.[1]
  if (origin) return origin
  throw new KnosError('bad_url', 'That is not a whole knos:// URL, which has 64 hex digits.', {
    hint: 'Copy it again from what `knos serve --p2p` printed.',
  })
}

/** Returns a URL's scheme, host and port. `URL.origin` is "null" for a scheme that browsers do not know. */
export function originOf(url: string | URL): string {
  const { protocol, host } = new URL(url)
  return `${protocol}//${host}`
}

/** Returns the refusal to speak unencrypted across a network. */
export function plainHttp(where: string): KnosError {
  return new KnosError(
    'plain_http',
    `Plain HTTP on ${where} would let the network read every question and answer.`,
    {
      hint: 'Use HTTPS or an ssh tunnel. On a network that is already encrypted, such as Tailscale, add --insecure-http.',
    },
  )
}
