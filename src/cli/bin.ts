#!/usr/bin/env node
import('./program').then(({ runProgram }) => runProgram(process.argv))
