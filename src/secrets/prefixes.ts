import type { LongWord } from './long-words'
import { matchesOf, movedBy, type Span, spanAtEnd } from './span'
import { isPlaceholder, looksIssued, looksRandom } from './values'

/** Formats that secretlint's recommended rules miss, or match only at one exact length. */
const TOKEN =
  /\b(?:(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|[sr]k_(?:live|test)_\w{16,256}|whsec_\w{24,256}|sk-[\w-]{24,256}|gh[pousr]_\w{30,256}|github_pat_\w{30,256}|pypi-AgE[\w-]{50,512}|xprv\w{100,112}|AGE-SECRET-KEY-1\w{58}|eyJ[\w-]{10,512}\.eyJ[\w-]{10,4096}\.[\w-]{20,1024})/g

/** How services start their keys. Lengths change, so any long random rest will do. */
const PREFIXES = `
  1//0 A3- ABSK AKCp API- ATATT3 ATBB ATCTT3 AstraCS: CCIPAT_ CFPAT- CLOJARS_ EAAA EAAC EAAM EZAK EZTK FLWSECK GOCSPX-
  GR1348941 HRKU- LTAI NRAK- NRII- PMAK- aio_ api_org_ apify_api_ bedrock-api-key- bkua_ cmVmdGtu csk- dnkey- doo_v1_
  dop_v1_ dor_v1_ dp.ct. dp.pt. dp.sa. dp.st. dt0c01. duffel_live_ duffel_test_ eyJrIjoi fio-u- fm1a_ fm1r_ fm2_ fo1_
  glagent- glcbt- gldt- glffct- glft- glimt- gloas- glpat- glptt- glrt- glsoat- ico- jina_ key- lsv2_pt_ lsv2_sk_ napi_
  nfp_ nvapi- p8e- pat-eu1- pat-na1- pcsk_ phx_ pnu_ pplx- pscale_oauth_ pscale_pw_ pscale_tkn_ pul- r8_ rdme_ re_
  rk_prod_ rnd_ rpa_ rubygems_ sb_secret_ sbp_ secret_ sgp_ sha256~ shippo_live_ shippo_test_ sk.eyJ sk_ sl. sm_aat_
  sm_pat_ sm_sat_ sntrys_ sntryu_ sq0atp- sq0csp- sqa_ sqp_ squ_ tfp_ tk-us- tskey- tvly- xai- xkeysib- xoxc- xoxd-
  xoxe- xoxe.xox xoxs- xsmtpsib- ya29.`
  .trim()
  .split(/\s+/)

/** Keys that are known by their whole shape. */
const SHAPES = [
  /^\d{8,10}:AA[\w-]{30,}/, // Telegram
  /^[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/, // Discord
  /^[\w.~-]{3}\dQ~[\w.~-]{31,}/, // Microsoft Entra
  /^[\w+/]{52}JQQJ99[\w+/=]{20,}/, // Azure
  /^\w{14}\.atlasv1\.[\w=-]{60,}/, // Terraform Cloud
  /^pat\w{14}\.[\da-f]{64}/, // Airtable
  /^[\da-f]{32}-us\d{1,2}\b/, // Mailchimp
  /^SK[\da-f]{32}\b/, // Twilio
  /^s\.[A-Za-z\d]{24}$/, // Vault
  /^cio[A-Za-z\d]{32}$/, // crates.io
  /^v1\.0-[\da-f]{24}-[\da-f]{146}/, // Cloudflare
  /^[ps]at\.[\w-]{22}\.\w{24}\.\w{20}/, // Harness
]

const PREFIXED = new RegExp(
  `(?<![\\w-])(?:${PREFIXES.join('|').replaceAll('.', '\\.')})([\\w.~+/=:-]{15,2048}[\\w+/=-])`,
  'g',
)
const SHAPED = new RegExp(
  `(?<=^|[=:/]|/bot)(?:${SHAPES.map(({ source }) => source.slice(1)).join('|')})`,
  'g',
)

/** Most long words are names in code, which have none of this. */
const MAY_BE_TOKEN = /\d|[a-z][A-Z]{2}|AKIA|ASIA|AIza|[sr]k[_-]|whsec_|gh[pousr]_|github_pat_|pypi-|xprv|eyJ/

/** Returns API tokens that are known by their prefix or shape. */
export function findTokens(words: readonly LongWord[]): Span[] {
  return words
    .filter(({ word }) => MAY_BE_TOKEN.test(word))
    .flatMap(({ word, offset }) =>
      movedBy(offset, [...findExact(word), ...findRandom(word.replace(/\.$/, ''))]),
    )
}

function findExact(word: string): Span[] {
  return matchesOf(TOKEN, word).flatMap((match) => {
    const [token] = match
    // "sk-" also starts ordinary names.
    const isName =
      token.startsWith('sk-') && !looksRandom(token) && !/^sk-\w{32}|^sk-(?:ant|proj)-.{40}/.test(token)
    return isName || isPlaceholder(token) ? [] : spanAtEnd(match, token, 'api-token')
  })
}

function findRandom(word: string): Span[] {
  if (!/\d|[a-z][A-Z]{2}/.test(word)) return []
  return [...matchesOf(PREFIXED, word), ...matchesOf(SHAPED, word)]
    .filter(([token, rest = token]) => looksIssued(rest) && hasRandomRun(rest))
    .map((match) => spanAtEnd(match, match[0], 'api-token'))
}

/** `sk_X509_INFO_pop_free` is as choppy as a key, but each of its parts is short or a word. */
function hasRandomRun(rest: string): boolean {
  return (
    /^[\da-f-]{32,}$|^(?:[A-Z\d]{5,11}-){4}/.test(rest) ||
    rest.split(/[_.:-]/).some((part) => part.length >= 8 && /[a-z]\d+[a-z]/i.test(part)) ||
    (rest.match(/[a-z][A-Z]{2}|[A-Z][a-z][A-Z]/g)?.length ?? 0) >= 2
  )
}
