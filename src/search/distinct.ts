import type { Answer } from '../reply'

/** Returns the answers with each passage once, where it first came. */
export function distinct(answers: readonly Answer[]): Answer[] {
  return answers.filter(({ id }, at) => answers.findIndex((other) => other.id === id) === at)
}
