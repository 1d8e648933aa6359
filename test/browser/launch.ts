import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium, firefox } from 'playwright-core'
import { cleanEnv, scratchDir } from '../support/scratch'

export const IN_FIREFOX = process.env.KNOS_TEST_BROWSER === 'firefox'

const CHROMIUM_OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]
const FIREFOX_OFFLINE = {
  'app.update.enabled': false,
  'app.normandy.enabled': false,
  'browser.region.update.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'extensions.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'toolkit.telemetry.enabled': false,
}

/** Starts a Chromium from PATH in a scratch profile; with `KNOS_TEST_BROWSER=firefox`, a stock Firefox. */
export function launchBrowser() {
  const env = cleanEnv(scratchDir('browser'))
  if (!IN_FIREFOX) {
    const executablePath = onPath('chromium', 'chromium-browser', 'google-chrome')
    return chromium.launch({ executablePath, args: CHROMIUM_OFFLINE, env })
  }
  return firefox.launch({
    // This channel speaks WebDriver BiDi, which needs no patched build.
    // From 1.65 on, playwright-core opens each page with a command that Firefox 157 does not know.
    channel: 'moz-firefox',
    executablePath: onPath('firefox-esr', 'firefox'),
    firefoxUserPrefs: FIREFOX_OFFLINE,
    // Without this, a release build ignores the settings server that it is given.
    env: { ...env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
  })
}

function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  if (!found) throw new Error(`These tests need one of ${names.join(', ')} on PATH.`)
  return found
}
