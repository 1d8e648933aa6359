// npm runs this after `npm ci`, before `npm pack`, and in its clone when it installs a git URL.
// It is plain JavaScript, because in the last case nothing may be installed yet.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'

function npm(...args) {
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: 'inherit' })
}

// `npm install --global <git URL>` passes --global on to its clone, which is then left without its tools.
// The build needs no native module, so none has to be compiled for it.
if (!existsSync('node_modules/tsx'))
  npm('ci', '--global=false', '--prefix=.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund')
// The type declarations take longest, and only a package needs them. Another project's `npm ci` does make one.
const isOwnCi = process.env.npm_command === 'ci' && process.env.npm_config_local_prefix === process.cwd()
npm('run', '--silent', '--global=false', '--prefix=.', isOwnCi ? 'build' : 'build:package')
