import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto'

/** Makes and checks short-lived texts that only this process could have made. None outlives a restart. */
export type Tickets = {
  /** Returns hex digits that carry `payload` until `expiresAt`. */
  issue(payload: string, expiresAt: number): string
  /** Returns the payload, unless the ticket is forged or has expired. */
  open(ticket: string, now: number): string | undefined
}

const MAC_DIGITS = 32
const EXPIRY_DIGITS = 12

/** Returns a new issuer. Tickets hold their own state, so asking for many costs the server no memory. */
export function createTickets(): Tickets {
  const secret = randomBytes(32)
  const mac = (body: string): string =>
    createHmac('sha256', secret).update(body).digest('hex').slice(0, MAC_DIGITS)
  return {
    issue(payload, expiresAt): string {
      const body =
        Math.floor(expiresAt).toString(16).padStart(EXPIRY_DIGITS, '0') + Buffer.from(payload).toString('hex')
      return mac(body) + body
    },
    open(ticket, now): string | undefined {
      if (!/^[0-9a-f]+$/.test(ticket) || ticket.length < MAC_DIGITS + EXPIRY_DIGITS) return undefined
      const body = ticket.slice(MAC_DIGITS)
      if (!timingSafeEqual(Buffer.from(ticket.slice(0, MAC_DIGITS)), Buffer.from(mac(body)))) return undefined
      if (now >= Number.parseInt(body.slice(0, EXPIRY_DIGITS), 16)) return undefined
      return Buffer.from(body.slice(EXPIRY_DIGITS), 'hex').toString()
    },
  }
}
