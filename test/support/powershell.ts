import { createMachine } from '../../src/machine'
import { findProgram } from '../../src/programs'

/** Keeps PowerShell from calling home, and from needing ICU. */
export const QUIET_POWERSHELL = {
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
}

/** Returns the `pwsh` on the PATH. Without one the suite is skipped, except in CI on Linux, where it fails. */
export function requirePowerShell(suite: Mocha.Context): string {
  const pwsh = findProgram(createMachine(), 'pwsh')
  if (pwsh) return pwsh
  if (process.env.CI === 'true' && process.platform === 'linux') throw new Error('CI needs pwsh on the PATH.')
  return suite.skip()
}
