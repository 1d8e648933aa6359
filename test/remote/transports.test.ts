import { createServer } from 'node:net'
import { expect } from 'chai'
import { beginClosing } from '../../src/closing'
import { httpTransport } from '../../src/remote/transports/http'
import type { Handler, Listening, Site } from '../../src/remote/transports/transport'
import { TRANSPORTS, transportFor } from '../../src/remote/transports/transports'
import { useLoopbackDht } from '../support/dht'
import { failsWith } from '../support/rejection'
import { scratchMachine } from '../support/scratch'

/** How each transport listens without leaving this machine. */
const ON_LOOPBACK = { 'http:': { port: 0 }, 'knos:': { port: 0 } }

describe('the transports', () => {
  it('are all in this suite, and no other scheme is dialled', () => {
    const tested = Object.keys(ON_LOOPBACK).map((scheme) => TRANSPORTS[scheme])
    expect(tested).to.have.members([...new Set(Object.values(TRANSPORTS))])
    expect(() => transportFor('ftp://127.0.0.1')).to.throw('cannot reach a ftp:// URL')
  })
})

for (const [scheme, options] of Object.entries(ON_LOOPBACK))
  describe(`the ${scheme}// transport`, () => {
    const dht = useLoopbackDht()
    let site: Site
    const dial = (url: string, init: RequestInit = {}) => TRANSPORTS[scheme].dial(url, init, site)
    let server: Listening
    let origins: string[]
    const start = async (handler: Handler) => {
      server = await TRANSPORTS[scheme].listen(
        options,
        (given) => {
          origins = given
          return handler
        },
        site,
      )
    }
    beforeEach(() => {
      site = { machine: scratchMachine(dht), networks: [] }
    })
    afterEach(() => {
      beginClosing(site.machine)
      return server.close()
    })

    it('is the one that its own URL names, and tells the server that origin first', async () => {
      await start(() => new Response())
      expect(transportFor(server.publicUrl)).to.equal(TRANSPORTS[scheme])
      expect(origins[0]).to.equal(server.publicUrl)
    })

    it('carries a method, path, headers and body there, and a status, headers and body back', async () => {
      await start(async (request) => {
        const seen = [
          request.method,
          new URL(request.url).pathname,
          request.headers.get('x-ask'),
          await request.text(),
        ]
        return Response.json(seen, { status: 418, headers: { 'x-reply': 'yes' } })
      })
      const reply = await dial(`${server.publicUrl}/mcp`, {
        method: 'POST',
        headers: { 'x-ask': 'why' },
        body: '数据库',
      })
      expect([reply.status, reply.headers.get('x-reply')]).to.eql([418, 'yes'])
      expect(await reply.json()).to.eql(['POST', '/mcp', 'why', '数据库'])
    })

    it('keeps apart requests that are under way together', async () => {
      await start(async (request) => new Response((await request.text()).repeat(100_000)))
      const bodies = [...'abcdefgh']
      const replies = bodies.map(async (body) =>
        (await dial(server.publicUrl, { method: 'POST', body })).text(),
      )
      expect(await Promise.all(replies)).to.eql(bodies.map((body) => body.repeat(100_000)))
    })

    it('follows no redirect', async () => {
      const visited: string[] = []
      await start(({ url }) => {
        visited.push(new URL(url).pathname)
        return new Response(null, { status: 307, headers: { location: '/elsewhere' } })
      })
      await failsWith('unreachable', dial(`${server.publicUrl}/mcp`))
      expect(visited).to.eql(['/mcp'])
    })

    it('refuses a reply that is too large', async () => {
      await start(() => new Response(Buffer.alloc(9 * 2 ** 20)))
      expect((await failsWith('unreachable', dial(server.publicUrl))).message).to.include('too large')
    })

    it('gives up on a request when it is told to, and can dial again', async () => {
      const caller = new AbortController()
      await start(({ method }) =>
        method === 'GET' ? new Response('here') : new Promise(() => caller.abort()),
      )
      await failsWith('unreachable', dial(server.publicUrl, { method: 'POST', signal: caller.signal }))
      expect(await (await dial(server.publicUrl)).text()).to.equal('here')
    })

    it('finds a server unreachable once it has closed', async () => {
      await start(() => new Response('here'))
      expect(await (await dial(server.publicUrl)).text()).to.equal('here')
      await server.close()
      await failsWith('unreachable', dial(server.publicUrl))
    })
  })

describe('a connection that is kept open over TCP', () => {
  it('is made again if the server has closed it', async () => {
    const server = createServer((socket) =>
      socket.once('data', () => {
        socket.write('HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nhere')
        socket.once('data', () => socket.destroy())
      }),
    )
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
    const url = `http://127.0.0.1:${server.address().port}`
    for (const _again of [1, 2]) expect(await (await httpTransport.dial(url, {})).text()).to.equal('here')
    server.close()
  })
})
