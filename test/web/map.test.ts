import { expect } from 'chai'
import fc from 'fast-check'
import { MOST_ON_RIM, sceneOf } from '../../web/views/map/scene'
import { buildTree } from '../../web/views/map/tree'
import { seeded } from '../support/property'

const file = (path: string, imports: string[] = [], hidden = false) => ({ path, imports, private: hidden })
const fact = (id: string, ...paths: string[]) => ({ id, text: id, kind: 'fact', paths })

describe("the map's scene", () => {
  it('calls a folder private only when all in it is', () => {
    const files = [file('a/x', [], true), file('b/x', [], true), file('b/y'), file('b/z', [], true)]
    const { nearest } = buildTree({ repo: 'shop', files, facts: [] })
    expect(['a', 'b', '.'].map((path) => nearest(path).isPrivate)).to.eql([true, false, false])
  })

  it('rests a fact whose file has gone on the nearest folder', () => {
    const tree = buildTree({ repo: 'shop', files: [file('src/a')], facts: [fact('f', 'src/old/b')] })
    expect(sceneOf(tree, tree.root).facts[0]?.on.map(({ path }) => path)).to.eql(['src'])
  })

  it('keeps the wanted file, what it imports and what has facts on the rim of a crowded folder', () => {
    const files = [...Array.from({ length: 2000 }, (_, n) => file(`f${n}`)), file('wanted', ['f999'])]
    const tree = buildTree({ repo: 'shop', files, facts: [fact('f', 'f998')] })
    const { places, imports, leftOut } = sceneOf(tree, tree.root, tree.nearest('wanted'))
    expect(places.map(({ place }) => place.path)).to.include.members(['wanted', 'f999', 'f998'])
    expect(imports.map(({ from, to }) => [from.path, to.path])).to.eql([['wanted', 'f999']])
    expect(leftOut).to.equal(2001 - MOST_ON_RIM)
  })

  it('never overfills the rim, or draws an edge to what is not there', () => {
    const path = fc
      .tuple(fc.array(fc.nat(8), { maxLength: 3 }), fc.nat(150))
      .map(([folders, name]) => [...folders, `f${name}`].join('/'))
    fc.assert(
      fc.property(fc.uniqueArray(path, { minLength: 1, maxLength: 400, size: 'max' }), (paths) => {
        const files = paths.map((each, n) => file(each, paths.slice(n + 1, n + 3)))
        const tree = buildTree({ repo: 'shop', files, facts: [fact('f', ...paths.slice(0, 5))] })
        for (const hub of [tree.root, ...tree.root.children.filter(({ isFolder }) => isFolder)]) {
          const { places, facts, imports } = sceneOf(tree, hub)
          const drawn = new Set(places.map(({ place }) => place))
          const ends = [...imports.flatMap(({ from, to }) => [from, to]), ...facts.flatMap(({ on }) => on)]
          const parents = [...drawn].flatMap((place) => (place === hub ? [] : (place.parent ?? [])))
          expect([...ends, ...parents].every((place) => drawn.has(place))).to.equal(true)
          const angles = places.filter(({ reach }) => reach === 1).map(({ angle }) => angle)
          expect(new Set(angles).size).to.equal(angles.length).and.be.at.most(MOST_ON_RIM)
        }
      }),
      seeded(40),
    )
  })
})
