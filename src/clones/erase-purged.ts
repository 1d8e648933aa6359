import type { Project } from '../project/project'
import { loadPurged } from '../sources/purge-marks'
import { eraseAuditText } from '../store/access/audit'
import { eraseFile, eraseMessages, scrubStore } from '../store/memory/purge'
import { clearResidue, noteResidue } from '../store/memory/residue'
import { scrubSnapshot } from '../store/memory/snapshot'
import { storedPassages } from '../store/memory/word-index'
import { scrub } from '../store/scrub'

/** Erases from a project whatever its purge marks match, as it must once it has taken on those of another. */
export function erasePurged(project: Project): void {
  const { store, access } = project
  const purged = loadPurged(project)
  const [texts, paths] = [new Set<string>(), new Set<string>()]
  for (const { kind, ref, text } of storedPassages(store, "p.kind <> 'symbol'")) {
    const isPurgedLine = kind === 'file' ? purged.linesOf(ref) : undefined
    if (purged.text(text)) texts.add(text)
    if (kind === 'file' && (texts.has(text) || (isPurgedLine && text.split('\n').some(isPurgedLine))))
      paths.add(ref)
  }
  for (const text of texts) eraseAuditText(access, text)
  store.write(() => {
    for (const text of texts) eraseMessages(store, text)
    for (const path of paths) eraseFile(store, path)
    if (texts.size + paths.size > 0) noteResidue(store)
  })
  clearResidue(store, () => {
    scrubSnapshot(store, purged.text)
    scrubStore(store)
    scrub(access)
  })
}
