import type { LongWord } from './long-words'
import type { Span } from './span'
import { isPlaceholder } from './values'

/**
 * The secretlint rules in use, each with the text that must be present for it to match. Left out are its
 * rules for URLs and PEM keys, which knos's own cover more widely, and the one that lets a comment in the
 * text switch the others off.
 */
const TRIGGERS: Readonly<Record<string, RegExp>> = {
  '1password': /ops_ey/,
  anthropic: /sk-ant-/,
  databricks: /dapi[\da-fA-F]{8}/,
  docker: /dckr_pat_/,
  figma: /figd_/,
  github: /gh[pousr]_|github_pat_/,
  gitlab: /glpat-/,
  grafana: /glc_|glsa_/,
  groq: /gsk_/,
  'hashicorp-vault': /hv[sbr]\./,
  huggingface: /hf_[a-zA-Z]{34}/,
  linear: /lin_api_/,
  notion: /ntn_\d/,
  npm: /npm_\w{36}/,
  openai: /T3BlbkFJ/,
  sendgrid: /SG\.\w{16}/,
  shopify: /shp(?:pa|ca|at|ss)_/,
  slack: /xox[bpaor]-|xapp-|hooks\.slack\.com/,
  vercel: /vc[piark]_[a-zA-Z\d]{20}/,
}
const ANY_TRIGGER = new RegExp(
  Object.values(TRIGGERS)
    .map(({ source }) => source)
    .join('|'),
)

/** The part of secretlint's rule interface that these rules use. */
type Rule = {
  meta: { id: string }
  create(
    context: { createTranslator(): () => void; report(finding: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string; filePath: string; ext: string }): void | Promise<void> }
}

/** Returns the tokens of known services. Rules are run directly: secretlint's engine profiles every call. */
export async function findVendorTokens(text: string, words: readonly LongWord[]): Promise<Span[]> {
  // Only Slack's rule takes a token of any length.
  if (!words.some(({ word }) => ANY_TRIGGER.test(word)) && !text.includes('xox') && !text.includes('xapp-'))
    return []
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend')
  const spans: Span[] = []
  for (const rule of rules as unknown as Rule[]) {
    const vendor = rule.meta.id.replace('@secretlint/secretlint-rule-', '')
    if (!TRIGGERS[vendor]?.test(text)) continue
    const report = ({ range: [start, end] }: { range: [number, number] }): void => {
      if (!isPlaceholder(text.slice(start, end))) spans.push({ start, end, rule: `${vendor}-token` })
    }
    await rule
      .create({ createTranslator: () => () => {}, report }, {})
      .file({ content: text, filePath: 'text', ext: '' })
  }
  return spans
}
