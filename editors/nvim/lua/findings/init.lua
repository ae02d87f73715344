-- `:Findings`. Each subcommand is one of the server's commands; all logic is there.

local M = {}

---@class findings.Subcommand
---@field command string
---@field ranged? string The command when a range is given, if it is another.
---@field argument? string The argument that the words after the subcommand fill.

---@type table<string, findings.Subcommand>
local SUBCOMMANDS = {
  init = { command = 'findings.init', argument = 'platform' },
  agent = { command = 'findings.initAgent', argument = 'agent' },
  template = { command = 'findings.template', argument = 'platform' },
  lookup = { command = 'findings.lookup', argument = 'code' },
  new = { command = 'findings.new', ranged = 'findings.newFromSelection', argument = 'title' },
  pin = { command = 'findings.pin', argument = 'commit' },
  list = { command = 'findings.list', argument = 'filter' },
  severity = { command = 'findings.setSeverity', argument = 'value' },
  status = { command = 'findings.setStatus', argument = 'value' },
  reading = { command = 'findings.settleReading', argument = 'value' },
  impact = { command = 'findings.setImpact', argument = 'value' },
  undo = { command = 'findings.undo' },
  approve = { command = 'findings.approve' },
  dismiss = { command = 'findings.dismiss', argument = 'reason' },
  table = { command = 'findings.table', argument = 'sort' },
  compare = { command = 'findings.compare', argument = 'other' },
  settle = { command = 'findings.settleDuplicate', argument = 'other' },
  check = { command = 'findings.check' },
  evidence = { command = 'findings.evidence' },
  fix = { command = 'findings.fixAll' },
  add = { command = 'findings.addToFinding' },
  permalink = { command = 'findings.permalink' },
  tags = { command = 'findings.tags' },
  drift = { command = 'findings.drift' },
  platform = { command = 'findings.switchPlatform', argument = 'platform' },
  score = { command = 'findings.score' },
  dupes = { command = 'findings.dupes' },
  triage = { command = 'findings.triage' },
  answer = { command = 'findings.answerTriage', argument = 'question' },
  scope = { command = 'findings.scope' },
  reviewed = { command = 'findings.markFileReviewed', ranged = 'findings.markReviewed' },
  unreviewed = { command = 'findings.markFileUnreviewed', ranged = 'findings.markUnreviewed' },
  map = { command = 'findings.map' },
  bundles = { command = 'findings.writeBundles' },
  merge = { command = 'findings.merge', argument = 'files' },
  import = { command = 'findings.import', argument = 'files' },
  copy = { command = 'findings.export', argument = 'to' },
  form = { command = 'findings.form', argument = 'to' },
  qa = { command = 'findings.qaReport', argument = 'to' },
  report = { command = 'findings.report' },
  ids = { command = 'findings.assignIds' },
  renumber = { command = 'findings.previewRenumbering' },
  final = { command = 'findings.saveFinalReport', argument = 'output' },
  save = { command = 'findings.saveReport', argument = 'output' },
  poc = { command = 'findings.runPoc' },
  prove = { command = 'findings.proveFix' },
  tests = { command = 'findings.proveFixWithTests' },
  diff = { command = 'findings.showFix' },
  pocs = { command = 'findings.pocs' },
  answers = { command = 'findings.previewAnswers', argument = 'files' },
  review = { command = 'findings.reviewStatus' },
  rule = { command = 'findings.rule', argument = 'id' },
}

---@param call vim.api.keyset.create_user_command.command_args
function M.run(call)
  local name, words = call.args:match('^%s*(%S*)%s*(.-)%s*$')
  local subcommand = SUBCOMMANDS[name == '' and 'list' or name]
  if not subcommand then
    local known = table.concat(M.complete('', 'Findings '), ', ')
    return require('findings.show').error(('there is no `:Findings %s`; expected one of %s'):format(name, known))
  end
  local client = require('findings.client').get()
  if not client then
    return
  end
  -- The server reads a buffer in place of its file, and Neovim leaves a hidden one stale after a `git pull`.
  for buffer in pairs(vim.deepcopy(client.attached_buffers)) do
    if not vim.bo[buffer].modified and vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer)) then
      vim.cmd(buffer .. 'checktime')
    end
  end
  if vim.bo.filetype == 'findings' and #vim.api.nvim_tabpage_list_wins(0) > 1 then
    require('findings.show').leave_page()
  end
  local argument = { uri = vim.api.nvim_buf_get_name(0) ~= '' and vim.uri_from_bufnr(0) or nil }
  local command = subcommand.command
  if call.range > 0 then
    local last = { line = call.line2 - 1, character = #vim.fn.getline(call.line2) }
    argument.range = { start = { line = call.line1 - 1, character = 0 }, ['end'] = last }
    command = subcommand.ranged or command
  else
    argument.range = vim.lsp.util.make_range_params(0, client.offset_encoding).range
  end
  if subcommand.argument and words ~= '' then
    argument[subcommand.argument] = words
  end
  require('findings.client').execute(client, command, argument)
end

--- The subcommand that runs `command`.
---@param command string
---@return string?
function M.name_of(command)
  return (vim.iter(SUBCOMMANDS):find(function(_, it) return it.command == command end))
end

---@param lead string The word being typed.
---@param line string The whole command line.
---@return string[]
function M.complete(lead, line)
  if line:find('Findings%s+%S+%s') then
    return {}
  end
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, vim.tbl_keys(SUBCOMMANDS))
  table.sort(names)
  return names
end

return M
