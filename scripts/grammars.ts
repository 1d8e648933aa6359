import { copyFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { LANGUAGES } from '../src/sources/symbols/languages'

/** Copies the grammars in use to `outdir`, so that nobody has to install or compile one. */
export function copyGrammars(outdir: string): void {
  mkdirSync(outdir, { recursive: true })
  for (const { grammar } of LANGUAGES) {
    const file = `tree-sitter-${grammar}.wasm`
    const folder = grammar === 'solidity' ? 'tree-sitter-solidity' : '@vscode/tree-sitter-wasm/wasm'
    copyFileSync(join('node_modules', folder, file), join(outdir, file))
  }
}
