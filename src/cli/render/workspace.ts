import type { WorkspaceView } from '../../project/workspace-view'
import type { Style } from '../terminal'
import { section, table } from './layout'

export function renderWorkspace({ name, repos }: WorkspaceView, style: Style): string {
  const rows = repos.map((repo) => [
    repo.name,
    repo.root ?? style.yellow(`not found; \`knos workspace remove ${repo.name}\` forgets it`),
  ])
  return section(name, table(rows) || 'It has no repos. Its facts wait for the next one.', style)
}
