export type Direction = 'adding' | 'removing'

const REMOVING =
  /\b(?:remov\w+|drop(?:s|ped)?|delet\w+|revert\w*|deprecat\w+|disabl\w+|ditch\w*|retire[ds]?|replac\w+|stop(?:s|ped)? \w+ing|no longer|no more|any ?more|rid of|away from|gone)\b/i
const ADDING = /\b(?:add(?:s|ed)?|introduc\w+|implement\w*|initial|start(?:s|ed)? \w+ing)\b/i
/** People ask in these words about what a commit calls "remove". */
const ROUNDABOUT =
  /\b(?:(?:stop(?:ped)?|quit) (?:shipp|us|support|bundl|includ|provid|offer|hav|publish|depend|build)ing|no longer (?:ship|use|support|bundle|include|provide|offer|have|depend)|g[eo]t rid of|d(?:o|id) away with|(?:took|take|rip|ripped) out|ditch(?:ed)?)\b/i

/** Returns whether a question or a commit's subject speaks of adding a thing or of taking one away, whichever comes first. */
export function directionOf(text: string): Direction | undefined {
  const [removing, adding] = [REMOVING, ADDING].map((words) => words.exec(text)?.index ?? Infinity) as [
    number,
    number,
  ]
  return removing === adding ? undefined : removing < adding ? 'removing' : 'adding'
}

/** Returns the question with "stop shipping" and its like put as "remove". */
export function withPlainRemoval(question: string): string {
  return question.replace(ROUNDABOUT, 'remove')
}
