import { join, posix, win32 } from 'node:path'
import type { Machine } from '../machine'

const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i

/** Returns the folder in which desktop apps keep their settings. */
export function appSettings({ platform, env, home }: Machine): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support')
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming')
  return env.XDG_CONFIG_HOME || join(home, '.config')
}

/** Returns whether the path is absolute on any system. */
export function isRooted(path: string): boolean {
  return path.startsWith('/') || WINDOWS_PATH.test(path)
}

/** Returns a path or file URI as an absolute path, or still relative if there is no directory to start from. */
export function resolvePath(written: string, directory = ''): string {
  const path = fromUri(written).replace(/^\/(?=[a-z]:[\\/])/i, '')
  const base = isRooted(path) ? path : directory
  if (!base) return path
  return (WINDOWS_PATH.test(base) ? win32 : posix).resolve(base, path)
}

function fromUri(text: string): string {
  const path = /^(?:file|vscode-remote):\/\/[^/]*(\/.*)$/.exec(text)?.[1]
  if (path === undefined) return text
  try {
    return decodeURIComponent(path)
  } catch {
    return path
  }
}
