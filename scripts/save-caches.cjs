// Loaded before the bin by rehearse.ts. At exit, it saves what V8 has by then compiled of each pack.
const { writeFileSync } = require('node:fs')
const vm = require('node:vm')

vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options)
    const cache = options.filename.replace(/\.pack\.js$/, '.pack.v8')
    if (cache !== options.filename) process.on('exit', () => writeFileSync(cache, this.createCachedData()))
  }
}
