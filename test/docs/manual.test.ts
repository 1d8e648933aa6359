import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { expect } from 'chai'
import * as library from '../../src'
import { createProgram } from '../../src/cli/program'

const ROOT = join(__dirname, '../..')
const DOCS = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'))
const PAGES = ['README.md', 'CONTRIBUTING.md', ...DOCS.map((name) => `docs/${name}`)]

const prose = (page: string) => readFileSync(join(ROOT, page), 'utf8').replace(/```.*?```/gs, '')
const anchorsOf = (page: string) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
const linksOf = (page: string) =>
  [...prose(page).matchAll(/]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? relative(ROOT, join(ROOT, dirname(page), path)) : page,
    anchor,
  }))

describe('the manual', () => {
  it('links only to files and headings that exist', () => {
    const links = PAGES.flatMap(linksOf)
    const dead = links.filter(
      ({ target, anchor }) =>
        !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
    )
    expect(links.length).to.be.above(PAGES.length)
    expect(dead).to.eql([])
  })

  it('has every page listed in the README', () => {
    const listed = linksOf('README.md').map(({ target }) => relative('docs', target))
    expect(listed).to.include.members(DOCS)
  })

  it('names every command', () => {
    const named = prose('docs/commands.md').match(/(?<=`)[a-z]+/g)
    const commands = createProgram().commands.map((command) => command.name())
    expect(commands.filter((name) => !named.includes(name))).to.eql(['help'])
  })

  it('names every function of the library', () => {
    const page = readFileSync(join(ROOT, 'docs/library.md'), 'utf8')
    const functions = Object.entries(library).flatMap(([name, value]) =>
      typeof value === 'function' ? name : [],
    )
    expect(functions).to.include('ask')
    expect(functions.filter((name) => !new RegExp(`\\b${name}\\b`).test(page))).to.eql([])
  })
})
