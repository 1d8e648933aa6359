import { closeScratchProjects } from './project'

/** Runs after each file. Databases left open make a worker large, and a large process is slow to start another. */
export const mochaHooks = { afterAll: closeScratchProjects }
