/** Returns whether a host name, as `URL.hostname` or a person writes it, can only mean this machine. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname)
}
