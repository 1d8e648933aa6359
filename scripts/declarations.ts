// Writes the library's type declarations to dist/types. It takes seconds, so only a package build runs it.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import ts from 'typescript'

const ENTRY = resolve('src/index.ts')

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile)
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.')
const program = ts.createProgram([ENTRY], {
  ...options,
  declaration: true,
  emitDeclarationOnly: true,
  noCheck: true,
})

/** Returns the declarations of one source file. */
function declarationsOf(file: string): string {
  let text = ''
  const { diagnostics } = program.emit(program.getSourceFile(file), (_, emitted) => {
    text = emitted
  })
  if (diagnostics[0])
    throw new Error(`${file}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n')}`)
  return text
}

// Only what the public types name is written. A Set also visits what is added while it is walked.
const files = new Set([ENTRY])
for (const file of files) {
  const text = declarationsOf(file)
  const target = join('dist/types', relative('src', file).replace(/\.ts$/, '.d.ts'))
  mkdirSync(dirname(target), { recursive: true })
  writeFileSync(target, text)
  for (const { fileName } of ts.preProcessFile(text).importedFiles) {
    const found = ts.resolveModuleName(fileName, file, options, ts.sys).resolvedModule
    if (found && fileName.startsWith('.')) files.add(resolve(found.resolvedFileName))
  }
}
