import fc from 'fast-check'

/** Seeded, so that a failure repeats. `KNOS_TEST_SEED` and `KNOS_TEST_RUNS` explore further. */
export function seeded(numRuns: number) {
  const { KNOS_TEST_SEED = 20260105, KNOS_TEST_RUNS = numRuns } = process.env
  return { seed: Number(KNOS_TEST_SEED), numRuns: Number(KNOS_TEST_RUNS) }
}

/** Text with line ends, query syntax, accents, other scripts and emoji. */
export const messyText = fc
  .array(
    fc.oneof(
      fc.constantFrom(
        '\n',
        '\n\n',
        ' ',
        '. ',
        '# ',
        '```',
        '"',
        '*',
        '(',
        ' OR ',
        'é',
        '数据库',
        '🙂',
        '\x1b[2J',
        '_',
      ),
      fc.constantFrom('queue', 'refreshAccessGrant', 'the', '--force', 'x'.repeat(400), 'last week'),
      fc.string({ unit: 'binary' }),
    ),
    { size: 'large' },
  )
  .map((parts) => parts.join(''))

/** A credential, put together here so that no scanner finds one in the source. */
export function fakeToken(salt = 'a') {
  return ['ghp', `${salt}1B2c3D4e5F6g7H8i9J0kLmNoPqRsTuVwXyZ7`.slice(0, 36)].join('_')
}
