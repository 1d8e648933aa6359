// An edition is how much knos reads of a history. A share shows only what the edition that made it
// would have read, so that an upgrade which reads more does not widen it.

/** Speech, and the files that a tool call names. */
export const FIRST_EDITION = 1
/** Also plans, to-do lists, failures, words filed outside a prompt, and the files shown in tool output. */
export const SECOND_EDITION = 2
export const CURRENT_EDITION = SECOND_EDITION
