const { readFileSync } = require('node:fs')

module.exports = {
  istanbulFolder: 'coverage/contracts',
  istanbulReporter: ['text', 'json-summary'],
  onIstanbulComplete() {
    const { branches } = JSON.parse(readFileSync('coverage/contracts/coverage-summary.json', 'utf8')).total
    if (branches.pct < 100) throw new Error(`Only ${branches.pct}% of the contract's branches are tested.`)
  },
}
