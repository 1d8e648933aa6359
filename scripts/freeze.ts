// Records what a release promises to keep: its public names, and stores in its format.
// Name `surface` or `store` to write only one. The store of a released format must never be written again.

import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { ACCESS_FORMAT } from '../src/store/access/schema/format'
import { MEMORY_FORMAT } from '../src/store/memory/schema/format'
import { currentSurface, SURFACE_FILE } from './public-surface'
import { writeStoreFixture } from './write-store-fixture'
import { writeTeamFixture } from './write-team-fixture'

async function main(only: string | undefined): Promise<void> {
  if (only !== 'store') writeFileSync(SURFACE_FILE, `${JSON.stringify(currentSurface(), null, 2)}\n`)
  if (only === 'surface') return
  const format = Math.max(MEMORY_FORMAT.migrations.length, ACCESS_FORMAT.migrations.length)
  await writeStoreFixture(resolve(`test/fixtures/format-${format}`))
  await writeTeamFixture(resolve(`test/fixtures/team-${format}`))
}

main(process.argv[2]).catch((error: unknown) => {
  console.error(error)
  process.exitCode = 1
})
