import { closeScratchProjects, keepScratchProjects } from './project'

/** Closes what each file's tests opened. Open databases make a process large, and slow to start another. */
export const mochaHooks = {
  beforeAll(this: Mocha.Context) {
    // All files are loaded by now, and what they made while loading may be for tests that are yet to run.
    keepScratchProjects()
    const lastOfEachFile = new Map(this.test?.parent?.suites.map((suite) => [suite.file, suite]))
    for (const suite of lastOfEachFile.values()) suite.afterAll(closeScratchProjects)
  },
}
