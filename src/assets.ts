import { join } from 'node:path'

/** Returns the path of a file that the build puts in `dist/assets`. */
export function assetPath(...names: string[]): string {
  // This module runs from src/ or from dist/, which are both one level below the package.
  return join(__dirname, '..', 'dist', 'assets', ...names)
}
