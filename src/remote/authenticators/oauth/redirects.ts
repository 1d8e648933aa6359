import { isLoopback } from '../../../text/loopback'

/** Returns whether a code may be sent to a URL: over TLS, or to the browser's own machine. */
export function isSafeRedirect(uri: string): boolean {
  if (!URL.canParse(uri) || uri.includes('#')) return false
  const { protocol, hostname, username, password } = new URL(uri)
  return !username && !password && (protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname)))
}

/** Returns whether a redirect is a registered one, to the letter. Only on loopback may the port differ (RFC 8252). */
export function isRegistered(uri: string, registered: readonly string[]): boolean {
  return isSafeRedirect(uri) && registered.some((each) => anyPort(each) === anyPort(uri))
}

/** Returns a redirect with an authorization response added, which names its issuer (RFC 9207). */
export function responseUrl(
  issuer: string,
  { redirect, state }: { redirect: string; state: string | null },
  fields: Record<string, string>,
): string {
  const url = new URL(redirect)
  for (const [name, value] of Object.entries({ ...fields, ...(state !== null && { state }), iss: issuer }))
    url.searchParams.set(name, value)
  return url.href
}

/** A safe redirect is plain HTTP only on loopback. */
function anyPort(uri: string): string {
  return uri.replace(/^(http:\/\/[^/?]+?):\d+(?=[/?]|$)/, '$1')
}
