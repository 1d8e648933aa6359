import { fstatSync, writeSync } from 'node:fs'
import colors from 'picocolors'
import type { Spinner } from 'yocto-spinner'
import { errorCode } from '../errors'
import type { Environment } from '../machine'
import type { Progress } from '../sources/source'
import { withoutInviteCodes } from '../text/invite-frame'
import { grouped } from '../text/phrases'
import { printable } from '../text/printable'
import type { Trouble } from './command'

type Colours = ReturnType<typeof colors.createColors>

/** How results may be drawn. `columns` is infinite in a pipe, where no line is broken. */
export type Style = Colours & { columns: number }

const STDOUT = 1
const STDERR = 2
/** Without a terminal, progress is a line now and then. */
const PROGRESS_LINE_MS = 2000
/** Reading that ends sooner than this shows no spinner. */
const SPINNER_AFTER_MS = 200

/** Where a command writes: results to stdout; progress, notices and errors to stderr. */
export class Terminal {
  readonly style: Style
  readonly #errorStyle: Colours
  #spinner: Promise<Spinner> | undefined
  #spinning: Spinner | undefined
  #readingSince: number | undefined
  #lastLine = { stage: '', at: 0 }

  constructor(env: Environment) {
    const hasColour = (fd: 1 | 2): boolean => isTerminal(fd) && !env.NO_COLOR && env.TERM !== 'dumb'
    const columns = (isTerminal(STDOUT) && process.stdout.columns) || Number.POSITIVE_INFINITY
    this.style = { ...colors.createColors(hasColour(STDOUT)), columns }
    this.#errorStyle = colors.createColors(hasColour(STDERR))
  }

  print(text: string): void {
    this.#write(STDOUT, text)
  }

  notice(text: string): void {
    this.#write(STDERR, this.#errorStyle.yellow(printable(text)))
  }

  error({ message, hint }: Trouble): void {
    const { red, dim } = this.#errorStyle
    this.#write(STDERR, `${red('error:')} ${printable(message)}\n${dim(printable(hint))}`)
  }

  trace(error: Error): void {
    const cause = error.cause instanceof Error ? error.cause : undefined
    const stacks = [error.stack, cause?.stack].filter(Boolean).join('\nCaused by: ')
    this.#write(STDERR, printable(withoutInviteCodes(stacks)))
  }

  progress({ verb = 'Reading', stage, done, total }: Progress): void {
    this.#readingSince ??= performance.now()
    const quiet = this.#errorStyle.isColorSupported ? SPINNER_AFTER_MS : PROGRESS_LINE_MS
    if (performance.now() - this.#readingSince < quiet) return
    const count = total === undefined ? grouped(done) : `${grouped(done)} of ${grouped(total)}`
    this.step(`${verb} ${stage}: ${count}`, stage)
  }

  /** Shows what is under way: as a spinner on a terminal, and otherwise as an occasional line. */
  step(text: string, stage: string = text): void {
    if (!this.#errorStyle.isColorSupported) {
      const at = performance.now()
      if (stage === this.#lastLine.stage && at - this.#lastLine.at < PROGRESS_LINE_MS) return
      this.#lastLine = { stage, at }
      this.#write(STDERR, printable(text))
      return
    }
    this.#spinner ??= import('yocto-spinner').then(({ default: create }) => create())
    const wanted = this.#spinner
    wanted.then((spinner) => {
      spinner.text = printable(text)
      if (this.#spinner === wanted) this.#spinning = spinner.start()
    })
  }

  /** Takes any spinner off the screen. */
  settle(): void {
    this.#spinning?.stop()
    this.#spinning = undefined
    this.#spinner = undefined
  }

  /** Straight to the descriptor: setting up Node's streams would cost a quick command a tenth of its time. */
  #write(fd: 1 | 2, text: string): void {
    this.settle()
    if (isTerminal(fd)) return void streamOf(fd).write(`${text}\n`)
    for (let bytes = Buffer.from(`${text}\n`); bytes.length > 0; )
      try {
        bytes = bytes.subarray(writeSync(fd, bytes))
      } catch (error) {
        // EPIPE is a reader such as `head` having had enough.
        if (errorCode(error) === 'EPIPE') return
        if (errorCode(error) !== 'EAGAIN') throw error
      }
  }
}

function streamOf(fd: 1 | 2): NodeJS.WriteStream {
  return fd === STDOUT ? process.stdout : process.stderr
}

function isTerminal(fd: 1 | 2): boolean {
  return fstatSync(fd).isCharacterDevice() && streamOf(fd).isTTY === true
}
