import { type DoctorParameters, doctor } from '../../actions/doctor'
import type { Check } from '../../doctor/check'
import type { Restored } from '../../doctor/restore'
import { type Body, outcome } from '../command'
import { blocks, section, table } from '../render/layout'
import type { Style } from '../terminal'

const AREAS: Record<Check['area'], string> = {
  store: 'Store',
  source: 'Sources',
  host: 'Hosts',
  chain: 'Chain',
}

export const body: Body<DoctorParameters> = async ({ context, options }) => {
  const result = await doctor(context, options)
  return outcome(
    result,
    ({ checks, restored }, style) =>
      blocks(
        restored && section('Restored', renderRestored(restored, style), style),
        ...Object.entries(AREAS).map(([area, title]) =>
          section(
            title,
            table(checks.filter((check) => check.area === area).flatMap((check) => rows(check, style))),
            style,
          ),
        ),
      ),
    !result.ok,
  )
}

function renderRestored(restored: readonly Restored[], { dim }: Style): string {
  const rows = restored.flatMap(({ name, detail, setAside }) => [
    [name, detail],
    ...(setAside ? [['', dim(`The damaged file is kept, until the next purge, as ${setAside}`)]] : []),
  ])
  return table(rows) || 'Nothing was damaged or missing.'
}

function rows({ status, name, detail, fix }: Check, { green, yellow, red, dim }: Style): string[][] {
  const colour = { ok: green, warning: yellow, failed: red }[status]
  return [[colour(status), name, detail], ...(fix ? [['', '', dim(fix)]] : [])]
}
