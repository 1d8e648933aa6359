import { execSync } from 'node:child_process'
import { join, relative } from 'node:path'
import { expect } from 'chai'
import { scratchRepo } from '../support/repo'
import { cleanEnv, scratchMachine } from '../support/scratch'
import { type Beat, writeClaudeSession } from '../support/sessions'
import { readHistory } from './read-history'

describe('the files that a session was shown', () => {
  let root: string
  before(() => {
    const repo = scratchRepo({
      'hr/pay-2-x.csv': 'name,pay\nAda,90000\n',
      'hr/für alle.md': 'Bonus\n',
      'hr/old.md': 'Cut\n',
      'src/app.ts': '',
    })
    repo.write({
      'hr/pay-2-x.csv': 'name,pay\nAda,95000\n',
      'hr/für alle.md': 'Bonuses\n',
      'hr/old.md': null,
    })
    root = repo.root
  })
  const PAY = ['hr/pay-2-x.csv']
  const ALL = ['hr/für alle.md', 'hr/old.md', ...PAY]

  const shown = async (beat: Beat, from = '.') => {
    const machine = scratchMachine()
    writeClaudeSession(machine.home, { directory: join(root, from), beats: [beat] })
    const { touches } = await readHistory('claude-code', machine)
    const paths = touches.filter(({ doubtful }) => !doubtful).map(({ path }) => relative(root, path))
    return [...new Set(paths)].filter((path) => path.startsWith('hr/')).sort()
  }

  const COMMANDS: [command: string, files: string[], from?: string][] = [
    ['grep -rn Ada .', PAY],
    ['grep -r Ada .', PAY],
    ['grep -rn --color=always Ada .', PAY],
    ['grep -rn -A1 name,pay . | tail -1', PAY],
    ['cd hr && grep -r Ada', PAY],
    ['grep -r Ada ..', PAY, 'src'],
    ['git grep Ada HEAD', PAY],
    ['git grep -n --heading Ada', PAY],
    ['git diff', ALL],
    ['git diff', ALL, 'src'],
    ['git -c diff.mnemonicPrefix=true diff', ALL],
    ['git diff --no-prefix', ALL],
    ['git show', ALL],
    ["find . -name '*.csv' -exec head -v {} +", PAY],
    ...[
      'ls -R',
      'find . -type f',
      'git status',
      'git diff --stat',
      'git log --name-status',
      'grep -rl Ada .',
      'grep -rc Ada .',
    ].map((listing): [string, string[]] => [listing, []]),
  ]
  for (const [run, files, from = '.'] of COMMANDS)
    it(`are ${files.length} after \`${run}\` in ${from}`, async () => {
      const prints = execSync(run, { cwd: join(root, from), env: cleanEnv(root), encoding: 'utf8' })
      expect(prints).to.match(/pay-2-x/)
      expect(await shown({ run, prints }, from)).to.eql(files)
    })

  for (const [shell, files] of [
    [`python3 -c "print(open('hr/pay-2-x.csv').read())"`, PAY],
    [`node -e 'console.log(fs.readFileSync("hr/für alle.md", "utf8"))'`, ['hr/für alle.md']],
    [`python3 - <<EOF\nprint(open(os.path.join("hr", "pay-2-x.csv")).read())\nEOF`, PAY],
    [`python3 -c "[print(open(f).read()) for f in glob('hr/*.csv')]"`, PAY],
    ['sqlite3 :memory: ".import hr/pay-2-x.csv pay" "select * from pay"', PAY],
    [`cd hr && ruby -e 'puts File.read("pay-2-x.csv")'`, PAY],
    ['dd if=hr/pay-2-x.csv', PAY],
    ['git commit -m "Stop reading hr/pay-2-x.csv"', []],
  ] as const)
    it(`are ${files.length} of those named in \`${shell.split('\n')[0]}\``, async () => {
      expect(await shown({ shell })).to.eql(files)
    })
})
