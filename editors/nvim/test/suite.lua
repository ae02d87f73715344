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

test(':Findings new asks for a title and opens the finding', function()
  vim.ui.input = function(_, answer) answer('Fees are lost') end
  vim.cmd('Findings new')
  wait('the finding', function() return is_showing('fees-are-lost.md') end)
  assert(vim.fn.getline(2) == 'title: Fees are lost', text())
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
end)

test('the map, the score, the duplicates and the report open as pages', function()
  local pages = { map = 'FeeCollector', score = 'Acceptance Score', dupes = 'uplicate', report = 'Disclaimer' }
  for subcommand, expected in pairs(pages) do
    go(DRAFT, 2, 0)
    vim.cmd('Findings ' .. subcommand)
    wait(subcommand, function() return vim.bo.buftype == 'nofile' and text():find(expected) ~= nil end)
  end
end)

test('a finding is copied for a platform that the user picks', function()
  go(DRAFT, 2, 0)
  vim.ui.select = function(choices, _, answer)
    answer(vim.iter(choices):find(function(choice) return choice.value == 'sherlock' end))
  end
  vim.cmd('Findings copy')
  wait('the copy', function() return vim.fn.getreg('"'):find('### Mitigation') ~= nil end)
end)

test('the platform switches', function()
  vim.cmd('Findings platform cantina')
  wait('the setting', function() return vim.list_contains(vim.fn.readfile('findings.toml'), 'platform = "cantina"') end)
  wait('the reply', function() return next(vim.lsp.get_clients()[1].requests) == nil end)
end)

test('a PoC does not run unless the project is trusted', function()
  local asked
  vim.fn.confirm = function(question)
    asked = question
    return 2
  end
  vim.cmd('Findings poc')
  assert(asked:find('Trust it'))
  for _, request in pairs(vim.lsp.get_clients()[1].requests) do
    assert(request.method ~= 'workspace/executeCommand')
  end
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
