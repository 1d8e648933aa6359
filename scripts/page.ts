import { build } from 'esbuild'

/** Builds the viewer's page into `outdir`. The map is a chunk of its own, so its library loads only there. */
export async function buildPage(outdir: string): Promise<void> {
  await build({
    entryPoints: ['web/index.html', 'web/icon.svg', 'web/main.ts', 'web/style.css'],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
  })
}
