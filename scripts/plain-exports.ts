const EXPORTS = /^export \{([^}]*)\};$/m

/**
 * Returns a chunk with its `export { … }` as one CommonJS object. esbuild's own conversion makes two closures
 * and two property definitions for each name, which came to a tenth of a hook's time.
 */
export function withPlainExports(chunk: string): string {
  const functions = new Set(
    [...chunk.matchAll(/^(?:async )?function\*? ([\w$]+)\(/gm)].map(([, name]) => name),
  )
  return chunk.replace(EXPORTS, (_, list: string) => {
    const fields = list.split(',').flatMap((item) => {
      const [local, exported = local] = item.trim().split(' as ')
      // A variable may be assigned later.
      return !local
        ? []
        : functions.has(local)
          ? `${exported}: ${local}`
          : `get ${exported}() { return ${local} }`
    })
    return `module.exports = { __esModule: true, ${fields.join(', ')} };`
  })
}
