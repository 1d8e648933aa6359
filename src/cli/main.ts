const [command, ...args] = process.argv.slice(2)
// A hook runs before every edit, so it skips the parser and everything that the parser loads.
if (command === 'hook' && !args.includes('--help') && !args.includes('-h'))
  import('../hooks/run').then(({ runHook }) => runHook(args))
else import('./program').then(({ runProgram }) => runProgram(process.argv))
