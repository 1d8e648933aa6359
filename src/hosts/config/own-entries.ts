/** Marks a file as knos's own, which it may replace or remove. */
export const OWN_FILE_MARK = 'Written by `knos connect`, and removed by `knos disconnect`.'

/** Returns whether a shell command runs the hook of any copy or version of knos. */
export function isHookCommand(command: string): boolean {
  return /(?:^|[\\/\s'"])knos(?:\.js|\.sh)?['"]? hook(?: |$)/.test(command)
}

/** Returns whether a config, or part of one, holds something that any version of `connect` wrote. */
export function hasOwnWork(text: string): boolean {
  return text.includes(OWN_FILE_MARK) || /[\\/]knos\.(?:js|sh)\W+(?:mcp|hook)\b/.test(text)
}
