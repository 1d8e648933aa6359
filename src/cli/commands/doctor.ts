import { doctor } from '../../actions/doctor'
import type { Check } from '../../doctor/check'
import { type Body, outcome } from '../command'
import { blocks, section, table } from '../render/layout'
import type { Style } from '../terminal'

const AREAS: Record<Check['area'], string> = {
  store: 'Store',
  source: 'Sources',
  host: 'Hosts',
  chain: 'Chain',
}

export const body: Body<{ chain?: boolean }> = async ({ context, options }) => {
  const result = await doctor(context, options)
  return outcome(
    result,
    ({ checks }, style) =>
      blocks(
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

function rows({ status, name, detail, fix }: Check, { green, yellow, red, dim }: Style): string[][] {
  const colour = { ok: green, warning: yellow, failed: red }[status]
  return [[colour(status), name, detail], ...(fix ? [['', '', dim(fix)]] : [])]
}
