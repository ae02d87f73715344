-- The plugin in a real Neovim, on a copy of the example audit. From the top of the repository,
-- with `findings` on PATH: nvim --clean --headless -S editors/nvim/test/suite.lua
--
-- The tests run as a coroutine under the editor's own loop, so that keys can be typed. Only the
-- last line of the run ends Neovim with 0.

local plugin = vim.fs.abspath('editors/nvim')
local audit = vim.fn.tempname()
vim.fn.system({ 'cp', '-R', 'fixtures/vault-audit', audit })
vim.fn.chdir(audit)
vim.o.swapfile = false

vim.opt.runtimepath:append(plugin)
vim.cmd.runtime('plugin/findings.lua')
vim.lsp.enable('findings')

local DRAFT = 'grimoire/findings/draft.md'
vim.fn.writefile({
  '---',
  'title: Vault: théft of deposits via reentrancy in Vault.withdraw()',
  'severity: Hihg',
  'type: reentrancy',
  'context:',
  '  - src/Vault.sol:38-48',
  '---',
  '',
  '## Description',
  '',
  'Any depositor can call it again before the shares are cleared, so the severity is High.',
  '',
  '## Proof of Concept',
  '',
  '@grimoire/pocs/Draft.t.sol',
  '',
  '## Recommendation',
  '',
  'Clear the shares first.',
}, DRAFT)

local function wait(what, condition)
  local deadline, suite = vim.uv.now() + 60000, coroutine.running()
  while not condition() do
    assert(vim.uv.now() < deadline, 'timed out: ' .. what)
    vim.defer_fn(function() assert(coroutine.resume(suite)) end, 20)
    coroutine.yield()
  end
end

local function has(rule, buffer)
  return vim.iter(vim.diagnostic.get(buffer or 0)):any(function(found) return found.code == rule end)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, false), '\n')
end

local function is_showing(name)
  return vim.fs.basename(vim.api.nvim_buf_get_name(0)) == name
end

local function go(file, line, column)
  vim.cmd('silent! only | silent buffer ' .. vim.fn.bufadd(file))
  wait('attach', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
  vim.api.nvim_win_set_cursor(0, { line, column })
end

local function act(pattern)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(pattern) ~= nil end })
end

local function quickfix(title)
  wait(title, function() return vim.fn.getqflist({ title = 0 }).title:find(title) ~= nil end)
  return vim.fn.getqflist()
end

--- Answers each picker with the first choice whose value is one of these.
local function choose(...)
  local values = { ... }
  vim.ui.select = function(choices, _, answer)
    answer(vim.iter(choices):find(function(choice) return vim.list_contains(values, choice.value) end))
  end
end

local function type_keys(keys)
  vim.api.nvim_input(keys .. '<Cmd>let g:typed = 1<CR>')
  wait(keys, function() return vim.g.typed end)
  vim.g.typed = nil
end

--- Opens a page that holds `expected`, and returns its buffer.
local function page(subcommand, expected)
  vim.cmd('Findings ' .. subcommand)
  wait(subcommand, function() return vim.bo.filetype == 'findings' and text():find(expected, 1, true) ~= nil end)
  return vim.api.nvim_get_current_buf()
end

local function press(words)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search('\\V\\C' .. words) > 0, text())
  type_keys('zv<CR>')
end

local function saved(file)
  return vim.uv.fs_stat(file) and table.concat(vim.fn.readfile(file), '\n') or ''
end

local notices = {}
vim.notify = function(message) table.insert(notices, message) end

local tests = {}
local function test(name, body)
  table.insert(tests, { name = name, body = body })
end

test(':Findings list starts the server and fills the quickfix list', function()
  vim.cmd('Findings list')
  local items = quickfix('Findings')
  assert(#items == 5 and vim.trim(items[1].module) == 'Critical', vim.inspect(items))
  assert(items[5].text:find('2 errors') and items[5].lnum == 2, vim.inspect(items[5]))
  vim.cmd.cclose()
end)

test('a diagnostic appears on the word at fault', function()
  go(DRAFT, 3, 11)
  wait('the diagnostic', function() return has('invalid-severity') end)
  local found = vim.diagnostic.get(0, { lnum = 2 })[1]
  assert(found.col == 10 and found.end_col == 14, vim.inspect(found))
  assert(#vim.lsp.get_clients() == 1)
end)

test('a quick fix clears it', function()
  act('High')
  wait('the fix', function() return vim.fn.getline(3) == 'severity: High' and not has('invalid-severity') end)
end)

test(':Findings fix makes the safe fixes', function()
  vim.cmd('Findings fix')
  wait('the quotes', function() return vim.fn.getline(2):find([[^title: ["']Vault: théft.*%(%)["']$]]) ~= nil end)
end)

test('a path completes', function()
  go(DRAFT, 6, 0)
  vim.o.completeopt = 'menuone,noinsert,fuzzy'
  vim.api.nvim_input('o  - FeeC<C-x><C-o>')
  wait('the menu', function() return vim.fn.pumvisible() == 1 end)
  vim.api.nvim_input('<C-y><Esc>')
  wait('Normal mode', function() return vim.fn.mode() == 'n' end)
  assert(vim.trim(vim.fn.getline(7)) == '- src/FeeCollector.sol', vim.fn.getline(7))
  vim.cmd('7delete')
end)

test('hover shows the cited code', function()
  go(DRAFT, 6, 10)
  vim.lsp.buf.hover()
  wait('the hover', function() return vim.b.lsp_floating_preview ~= nil end)
  local shown = text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  assert(shown:find('sharesOf[msg.sender] = 0;', 1, true), shown)
end)

test('definition jumps to the cited line', function()
  go(DRAFT, 6, 10)
  vim.lsp.buf.definition()
  wait('the jump', function() return is_showing('Vault.sol') and vim.fn.line('.') == 38 end)
end)

test('unsaved Solidity counts', function()
  go('src/Vault.sol', 1, 0)
  vim.cmd('silent 40,$delete')
  wait('the range to break', function() return has('invalid-line-range', vim.fn.bufnr(DRAFT)) end)
  vim.cmd('silent undo')
  wait('the range to mend', function() return not has('invalid-line-range', vim.fn.bufnr(DRAFT)) end)
end)

test('an action creates the missing PoC and opens it', function()
  go(DRAFT, 15, 5)
  wait('the warning', function() return has('missing-poc-file') end)
  act('^Create')
  wait('the PoC', function() return is_showing('Draft.t.sol') and text():find('Vault') ~= nil end)
  wait('the warning to clear', function() return not has('missing-poc-file', vim.fn.bufnr(DRAFT)) end)
end)

test('letters open the completions', function()
  go(DRAFT, 4, 0)
  wait('the trigger', function() return #vim.api.nvim_get_autocmds({ event = 'InsertCharPre', buffer = 0 }) > 0 end)
  vim.api.nvim_input('os')
  wait('the menu', function() return vim.fn.pumvisible() == 1 end)
  local words = vim.tbl_map(function(item) return item.abbr end, vim.fn.complete_info({ 'items' }).items)
  type_keys('<C-e><Esc>dd')
  assert(vim.list_contains(words, 'status'), vim.inspect(words))
end)

test('a hint names the cited function, and its lines are marked', function()
  go(DRAFT, 6, 0)
  wait('the hint', function() return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 })):find('withdraw') ~= nil end)
  go('src/Vault.sol', 1, 0)
  wait('the mark', function()
    local signs = vim.api.nvim_buf_get_extmarks(0, -1, { 39, 0 }, { 39, 0 }, { details = true, overlap = true })
    return vim.iter(signs):any(function(sign) return sign[4].sign_hl_group == 'FindingsCritical' end)
  end)
end)

test("a claim has a hint that leads to the code, and a function's name shows its facts", function()
  go(DRAFT, 11, 0)
  vim.api.nvim_buf_set_lines(0, 11, 11, false, { '', 'The shares are never checked in `withdraw()`.' })
  wait('the hint', function() return vim.inspect(vim.lsp.inlay_hint.get({ bufnr = 0 })):find('in withdraw') ~= nil end)
  vim.b.lsp_floating_preview = nil
  go(DRAFT, 13, 36)
  vim.lsp.buf.hover()
  wait('the hover', function() return vim.b.lsp_floating_preview ~= nil end)
  local shown = text(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview))
  assert(shown:find('if (shares == 0) revert', 1, true) and shown:find('totalShares -= shares', 1, true), shown)
  go(DRAFT, 13, 16)
  vim.lsp.buf.definition({ on_list = function(list) shown = list.items[1].lnum end })
  wait('the check', function() return shown == 40 end)
  vim.api.nvim_buf_set_lines(0, 11, 13, false, {})
end)

test('one action settles a doubt about a report', function()
  local report = 'grimoire/findings/theirs.md'
  local high = '# Audit\n\n## High\n\n### [H-1] Theft\n\nA.\n\n### [H-2] Loss\n\nB.\n\n'
  vim.fn.writefile(vim.split(high .. '## Low\n\n| ID | Title |\n|-|-|\n| L-1 | No event |', '\n'), report)
  go(report, 17, 4)
  wait('the doubt', function() return has('unread-findings') end)
  act("finding's title")
  wait('the comment', function() return vim.fn.getline(1):find('findings%-titles: also table') ~= nil end)
  wait('no doubt', function() return not has('unread-findings') end)
  vim.cmd('silent bwipeout!')
  vim.fn.delete(report)
end)

test('a range is marked as reviewed, and the scope shows what is left', function()
  go('src/Vault.sol', 1, 0)
  vim.cmd('38,48Findings reviewed')
  wait('the marks', function()
    local marks = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('findings/reviewedLines'), 0, -1, {})
    return #marks == 1 and marks[1][2] >= 37
  end)
  page('scope', 'Lines that are still to be read')
end)

test(':Findings new asks for a title and a severity, and opens the finding with tab stops', function()
  vim.ui.input = function(_, answer) answer('Fees are lost') end
  choose('Medium')
  vim.cmd('Findings new')
  wait('the finding', function() return is_showing('fees-are-lost.md') and vim.snippet.active() end)
  assert(text():find('title: Fees are lost\nseverity: Medium', 1, true), text())
  type_keys('rounding<Tab>')
  vim.snippet.stop()
  type_keys('<Esc>')
  assert(text():find('\ntype: rounding\n'), text())
end)

test('a selection becomes a finding, and an @audit tag is listed', function()
  go('src/Rewards.sol', 1, 0)
  vim.api.nvim_buf_set_lines(0, 2, 2, false, { '// @audit the bonus ignores time' })
  vim.cmd('Findings tags')
  assert(quickfix('tags')[1].text:find('the bonus ignores time'))
  vim.cmd('cclose | silent undo')
  go('src/Vault.sol', 1, 0)
  vim.cmd('58,61Findings new Send hands over control')
  wait('the finding', function() return is_showing('send-hands-over-control.md') end)
  assert(text():find('src/Vault.sol:58-61', 1, true) and text():find('function _send'), text())
  wait('the tab stops', vim.snippet.active)
  vim.snippet.stop()
  type_keys('<Esc>')
end)

test('the map, the score, the duplicates and the report open as pages', function()
  local pages = { map = 'FeeCollector', score = 'Readiness', dupes = 'uplicate', report = 'Disclaimer' }
  pages['lookup Vault.withdraw'], pages['template sherlock'] = 'src/Vault.sol:38-48', 'Attack Path'
  for subcommand, expected in pairs(pages) do
    go(DRAFT, 2, 0)
    page(subcommand, expected)
  end
end)

test('a page follows edits, and stays when its link is followed', function()
  go(DRAFT, 2, 0)
  local shown = page('report', 'théft of deposits')
  press('First depositor')
  wait('the finding', function() return text():find('^---\ntitle: First depositor') ~= nil end)
  vim.fn.setline(2, 'title: Earliest depositor takes all')
  wait('the page', function() return text(shown):find('Earliest depositor') ~= nil end)
  vim.cmd('silent undo')
  assert(#vim.fn.win_findbuf(shown) == 1)
end)

test('a button merges a group once that is confirmed, all is saved, and it can be undone', function()
  local theft = 'grimoire/findings/theft-of-all-deposits-via-reentrancy-in-vault-withdraw.md'
  local again = saved(theft):gsub('title: Theft', 'title: Loss'):gsub('## Proof of Concept.*', '')
  vim.fn.writefile(vim.split(again .. '## Recommendation\n\nAdd a lock as well.', '\n'), 'grimoire/findings/again.md')
  go(theft, 2, 0)
  local shown = page('dupes', 'Loss of all')
  choose(true)
  local before = saved(theft)
  press('Merge the other 2')
  wait('the question', function() return (notices[#notices] or ''):find('Undo with `:Findings undo`') ~= nil end)
  assert(vim.api.nvim_get_current_buf() == shown and saved(theft) ~= before)
  vim.cmd('Findings undo')
  wait('the undo', function() return notices[#notices] == 'Undone.' end)
  assert(saved(theft) == before and saved('grimoire/findings/again.md') ~= '')
  wait('the group', function() return text(shown):find('Merge the other 2') ~= nil end)
  vim.api.nvim_set_current_win(vim.fn.bufwinid(shown))
  press('Merge the other 2')
  wait('the merge', function() return saved(theft):find('Add a lock as well.', 1, true) ~= nil end)
  wait('the other', function() return saved('grimoire/findings/dismissed/again.md'):find('duplicate_of') ~= nil end)
  wait('the page', function() return not text(shown):find('Loss of all') end)
end)

test('ids are assigned, and saved', function()
  go('grimoire/findings/fees-are-lost.md', 2, 0)
  choose(true)
  vim.cmd('Findings ids')
  wait('the id', function() return saved('grimoire/findings/fees-are-lost.md'):find('\nid: F%-%d+') ~= nil end)
end)

test('a copy is made for the platform that the user picks, and each warning is shown', function()
  go('grimoire/findings/fees-are-lost.md', 2, 0)
  vim.fn.append(vim.fn.search('^## Description') + 1, 'See [the trace](trace.md).')
  choose('sherlock')
  vim.cmd('Findings copy')
  wait('the copy', function() return vim.fn.getreg('"'):find('the trace') ~= nil end)
  assert(notices[#notices]:find('\n%- [^\n]*trace%.md'), notices[#notices])
end)

test('a status is set, and the list is filtered by it', function()
  go('grimoire/findings/fees-are-lost.md', 2, 0)
  vim.cmd('Findings status acknowledged')
  wait('the status', function() return text():find('status: acknowledged') ~= nil end)
  vim.fn.setqflist({}, 'f')
  vim.cmd('Findings list acknowledged')
  local items = quickfix('Findings')
  assert(#items == 1 and items[1].text:find('Fees are lost'), vim.inspect(items))
end)

test('a button answers a question, though no reason is given', function()
  vim.fn.writefile({
    'platform: immunefi',
    'url: https://example.com/program',
    'retrieved: 2026-01-01',
    'assets: [{path: src/Vault.sol, category: smart_contract}]',
    'impacts: [{name: Theft of funds, severity: Critical, category: smart_contract}]',
  }, 'program.yaml')
  vim.fn.writefile({ 'platform = "immunefi"', 'program = "program.yaml"' }, 'findings.toml')
  go('grimoire/findings/fees-are-lost.md', 2, 0)
  local finding = vim.api.nvim_get_current_buf()
  wait('the program', function()
    return vim.iter(vim.diagnostic.get(0)):any(function(found) return found.message:find('program') ~= nil end)
  end)
  vim.ui.input = function(_, answer) answer('') end
  page('triage', 'Yes')
  press('Yes')
  wait('the answer', function() return text(finding):find('exploit_holds: "?yes') ~= nil end)
  wait('the page', function() return text():find('Change to no') ~= nil end)
  choose('Theft of funds')
  press('Choose the impact')
  wait('the impact', function() return text():find('Critical, for') ~= nil end)
end)

test('a decision about a hidden buffer is saved, unless that had unsaved edits', function()
  local own = audit .. '/grimoire/findings/hidden.md'
  vim.fn.writefile({ '---', 'title: Hidden', 'severity: Low', '---', '', 'It stays.' }, own)
  go(own, 1, 0)
  local buffer, client = vim.api.nvim_get_current_buf(), vim.lsp.get_clients({ bufnr = 0 })[1]
  go('src/Vault.sol', 1, 0)
  local function set(value)
    require('findings.client').execute(client, 'findings.setStatus', { file = own, value = value })
  end
  set('disputed')
  wait('the save', function() return saved(own):find('status: disputed') ~= nil end)
  vim.api.nvim_buf_set_lines(buffer, -1, -1, false, { 'Mine.' })
  set('acknowledged')
  wait('the warning', function() return notices[#notices]:find('not on disk yet') ~= nil end)
  assert(not saved(own):find('Mine'))
  vim.cmd('bwipeout! ' .. buffer)
  vim.fn.delete(own)
  go('grimoire/findings/fees-are-lost.md', 2, 0)
end)

test('the platform switches', function()
  vim.cmd('Findings platform cantina')
  wait('the setting', function() return vim.list_contains(vim.fn.readfile('findings.toml'), 'platform = "cantina"') end)
  wait('the reply', function() return next(vim.lsp.get_clients()[1].requests) == nil end)
end)

test('a PoC does not run unless the project is trusted', function()
  local asked
  vim.ui.select = function(choices, options, answer)
    asked = options.prompt
    answer(choices[2], 2)
  end
  vim.cmd('Findings poc')
  wait('the refusal', function() return asked and notices[#notices]:find('trust') ~= nil end)
  assert(asked:find('runs the code'), asked)
end)

test('a lens proves the fix, and the fix review sets a status', function()
  local project, refund = vim.fn.tempname(), '/grimoire/findings/stolen-refund.md'
  vim.fn.system({ 'sh', '-ec', [[
    mkdir -p "$0/node_modules/.bin" && cp -R "$1/code/." "$1/hardhat/." "$1/hardhat-pasted/." "$0" && cd "$0"
    cp "$1/stand-in.sh" node_modules/.bin/hardhat
    commit() { git add contracts test && git -c user.name=Test -c user.email=test@example.com commit -qm "$1"; }
    git init -q && commit Audited && echo "commit = '$(git rev-parse HEAD)'" >findings.toml
    git checkout -qb fixes && cp -R "$1/fixed/." . && commit 'Refund only the buyer' && git checkout -q -
    echo "fix-commit = 'fixes'" >>findings.toml
  ]], project, plugin .. '/../../fixtures/escrow-poc' })
  assert(vim.v.shell_error == 0)
  vim.ui.select = function(choices, _, answer) answer(choices[1], 1) end
  go(project .. refund, 1, 0)
  local finding, lens = vim.api.nvim_get_current_buf(), nil
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  wait('the lens', function()
    local lenses = client:request_sync('textDocument/codeLens', { textDocument = { uri = vim.uri_from_bufnr(0) } })
    lens = vim.iter(lenses.result or {}):find(function(it) return it.command.title == 'Prove the fix' end)
    return lens
  end)
  client:exec_cmd(lens.command, { bufnr = finding })
  wait('the proof', function() return notices[#notices]:find('fix stops the exploit') ~= nil end)
  page('drift', 'Refund only the buyer')
  press('Mark as fixed')
  wait('the status', function() return text(finding):find('status: fixed') ~= nil end)
end)

test('two rounds of answers are taken, and the verdict stays with the auditor', function()
  local project, returned = vim.fn.tempname(), plugin .. '/../../fixtures/returned/'
  vim.fn.system({ 'sh', '-ec', [[
    cp -R "$1/../vault-audit" "$0" && cp "$1"/*x "$0" && cd "$0" && findings report --assign-ids
    git init -q && git add src && git -c user.name=Test -c user.email=test@example.com commit -qm Audited
    findings pin && echo 'contract Sweeper {}' >src/Sweeper.sol
  ]], project, returned })
  assert(vim.v.shell_error == 0)
  local theft = project .. '/grimoire/findings/theft-of-all-deposits-via-reentrancy-in-vault-withdraw.md'
  go(theft, 1, 0)
  local finding = vim.api.nvim_get_current_buf()
  local function shows(words, buffer)
    wait(words, function() return text(buffer):find(words, 1, true) ~= nil end)
  end
  local function take_all(name, expected)
    go(theft, 1, 0)
    local preview = page(('answers %s/%s'):format(project, name), expected)
    press('Take all answers')
    shows('no new answer', preview)
  end

  local preview = page(('answers %s/draft.docx'):format(project), 'some depositors lose part')
  press('Take this answer')
  shows('Would update 1 finding', preview)
  take_all('draft.docx', 'Would update 1 finding')
  take_all('sheet.xlsx', 'We mint dead shares')
  shows('client_status: fixed', finding)

  go(theft, 1, 0)
  local review = page('drift', 'We clear the shares first')
  press('Mark as read')
  shows('Mark as not read', review)
  vim.api.nvim_set_current_win(vim.fn.bufwinid(review))
  assert(vim.fn.search('F-01', 'w') > 0 and vim.fn.search('Mark as partially') > 0, text())
  type_keys('zv<CR>')
  shows('status: partially-fixed', finding)

  take_all('draft-2.docx', 'with a lock as well')
  take_all('sheet-2.xlsx', 'the second vault')
  shows('fixed_in: 1a2b3c4 5d6e7f8', finding)
  shows('status: partially-fixed', finding)
end)

test('a command sees the code on disk, though a hidden buffer has the old', function()
  local file = audit .. '/src/Pulled.sol'
  vim.fn.writefile({ 'contract Pulled {}' }, file)
  go(file, 1, 0)
  go(audit .. '/src/Vault.sol', 1, 0)
  vim.fn.writefile({ 'contract Pushed { function pushed() external {} }' }, file)
  page('map', 'Pushed')
end)

test('Rust is marked in an audit, and left alone outside one', function()
  vim.fn.writefile({ 'fn relay() {', '    // @audit unsigned', '}' }, audit .. '/src/relay.rs')
  go(audit .. '/src/relay.rs', 1, 0)
  wait('the tag', function() return has('unwritten-tag') end)
  vim.cmd('silent edit ' .. vim.fn.tempname() .. '.rs')
  type_keys('')
  assert(vim.bo.filetype == 'rust' and #vim.lsp.get_clients({ bufnr = 0, _uninitialized = true }) == 0)
end)

test('the checklist above the preview follows a remark and an approval', function()
  local own = audit .. '/grimoire/findings/team.md'
  vim.fn.writefile({ '---', 'title: Dust', 'author: Ada', '---', '', 'It stays. <!-- does it? -->' }, own)
  go(own, 6, 14)
  wait('the remark', function() return has('open-remark') end)
  local preview = page('report', 'open remark: does it?')
  vim.cmd.wincmd('p')
  act('Resolve this remark')
  wait('the checklist', function() return not text(preview):find('does it') end)
  vim.cmd('silent write | Findings approve')
  wait('the approval', function() return saved(own):find('reviewed_by:\n  %- .* @ %x+\n%-%-%-\n\nIt stays%.$') end)
  vim.cmd('Findings dismiss Too small')
  wait('the move', function() return saved(own) == '' end)
  page('table', 'Readiness')
  press('[dismissed]')
  wait('the reason', function() return vim.bo.filetype == 'findings' and text():find('Too small') end)
  press('Too small \\zs[Restore]')
  wait('the way back', function() return saved(own):find('status: open') end)
end)

test('subcommands complete', function()
  assert(vim.deep_equal(vim.fn.getcompletion('Findings li', 'cmdline'), { 'list' }))
  assert(vim.list_contains(vim.fn.getcompletion('Findings ', 'cmdline'), 'fix'))
end)

test('the health check passes and the help opens', function()
  vim.cmd('silent checkhealth findings')
  assert(text():find('OK findings %d') and not text():find('ERROR'), text())
  vim.cmd.helptags(plugin .. '/doc')
  vim.cmd.help(':Findings')
  assert(is_showing('findings.txt'))
end)

vim.schedule(coroutine.wrap(function()
  local failed = 0
  for _, case in ipairs(tests) do
    local ok, failure = pcall(case.body)
    failed = failed + (ok and 0 or 1)
    io.stdout:write(ok and ('ok   %s\n'):format(case.name) or ('FAIL %s: %s\n'):format(case.name, failure))
  end
  io.stdout:write(('%d passed, %d failed\n'):format(#tests - failed, failed))
  vim.cmd.cquit({ count = failed, bang = true })
end))
