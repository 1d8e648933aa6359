const ENGLISH = `
  a about above after again against all also am an and any are aren as at be because been before being below
  between both but by can cannot could couldn d did didn do does doesn doing don down during each either else
  ever few for from further had hadn has hasn have haven having he her here hers herself him himself his how i
  if in into is isn it its itself just ll m me might more most much must my myself no nor not of off on once
  only onto or other our ours ourselves out over own per please rather re s same shall she should shouldn so
  some such t than that the their theirs them themselves then there these they this those through to too under
  until up upon us ve very via was wasn we were weren what when where whether which while who whom whose why
  will with within without won would wouldn yet you your yours yourself`

const CHINESE_AND_JAPANESE = `
  的 了 是 在 吗 嗎 呢 吧 和 与 把 被 从 到 对 有 要 我 你 他 她 它 们 这 那 哪 谁 为 我们 我們 你们 他们 这个 那个
  什么 什麼 为什么 為什麼 为何 怎么 怎麼 怎样 如何 哪里 哪个 哪些 多少 何 誰 私 何故`

const STOP_WORDS = new Set(`${ENGLISH} ${CHINESE_AND_JAPANESE}`.trim().split(/\s+/))

/** Returns whether a lower-case word is too common to say what a text is about. */
export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word)
}
