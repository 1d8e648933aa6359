import { once } from 'node:events'
import { type Place, startKnos } from './cli'

/** Starts the built `knos view`, and returns the link that it printed. */
export async function startView(place: Place, args = ['--no-open']) {
  const { child, output, ended } = startKnos(place, ['view', '--json', ...args])
  await Promise.race([once(child.stdout, 'data'), ended])
  const { url, error } = JSON.parse(output.stdout)
  if (error) throw new Error(error.message)
  const stop = () => {
    child.kill()
    return ended
  }
  return { url: url as string, child, output, stop }
}
