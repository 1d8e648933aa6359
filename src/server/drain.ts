import type { ServerResponse } from 'node:http'

/** Lets a server stop without cutting off the replies that it owes. */
export type Drain = {
  /** Holds `finish` until this reply has left or its caller has gone. Returns false once `finish` has begun. */
  admit(reply: ServerResponse): boolean
  finish(): Promise<void>
}

/** Returns the drain of one running server. */
export function createDrain(): Drain {
  const owed = new Set<Promise<void>>()
  let finishing = false
  return {
    admit(reply): boolean {
      if (finishing) return false
      const sent = untilGone(reply).finally(() => owed.delete(sent))
      owed.add(sent)
      return true
    },
    async finish(): Promise<void> {
      finishing = true
      await Promise.all(owed)
    },
  }
}

/** The socket is watched too, because a reply that waits behind another is never told that it closed. */
function untilGone(reply: ServerResponse): Promise<void> {
  const { socket } = reply.req
  return new Promise((resolve) => {
    const gone = (): void => {
      socket.off('close', gone)
      resolve()
    }
    reply.once('close', gone)
    socket.once('close', gone)
    if (socket.destroyed) gone()
  })
}
