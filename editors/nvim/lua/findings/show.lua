-- Shows what a command replies. docs/protocol.md describes the shapes.

local M = {}

---@class findings.Question
---@field prompt string
---@field optional boolean
---@field file? 'open'|'save'
---@field choices { value: string|true, label: string, detail?: string }[]

---@class findings.Row
---@field location lsp.Location
---@field name string
---@field id? string
---@field title? string
---@field severity? string
---@field status string
---@field draft boolean
---@field errors integer
---@field warnings integer

---@param message string
function M.error(message)
  vim.notify('findings: ' .. message, vim.log.levels.ERROR)
end

--- Calls `answered` unless the user cancels.
---@param question findings.Question
---@param answered fun(answer: string|true)
function M.ask(question, answered)
  local function finish(answer)
    if answer and (answer == true or question.optional or vim.trim(answer) ~= '') then
      answered(answer)
    elseif answer then
      vim.notify('Nothing was done: that needs an answer.', vim.log.levels.WARN)
    end
  end
  if #question.choices == 0 then
    local completion = type(question.file) == 'string' and 'file' or nil
    return vim.ui.input({ prompt = question.prompt .. ': ', completion = completion }, finish)
  end
  if question.choices[1].value == true then
    table.insert(question.choices, { label = 'Cancel' })
  end
  local function label(choice)
    local line = type(choice.detail) == 'string' and ('%s: %s'):format(choice.label, choice.detail) or choice.label
    return vim.fn.strcharpart(line, 0, math.max(vim.o.columns - 8, #choice.label))
  end
  vim.ui.select(question.choices, { prompt = question.prompt, format_item = label }, function(choice)
    finish(choice and choice.value)
  end)
end

--- JSON's null arrives as nil or as vim.NIL, by Neovim's version.
---@param parts any[] Those that are not strings are left out.
---@param separator string
---@return string
local function joined(parts, separator)
  return vim.iter(parts):filter(function(part) return type(part) == 'string' end):join(separator)
end

---@param title string
---@param entries { text: string, module?: string, location: lsp.Location }[]
---@param encoding string
local function quickfix(title, entries, encoding)
  if #entries == 0 then
    return vim.notify(title .. ': there are none.')
  end
  local items = vim.tbl_map(function(entry)
    local item = vim.lsp.util.locations_to_items({ entry.location }, encoding)[1]
    -- A finding's file name repeats its title, and would push the text off the screen.
    local module = entry.module and ('%-13s'):format(entry.module)
    return { filename = item.filename, lnum = item.lnum, col = item.col, text = entry.text, module = module }
  end, entries)
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd('botright copen')
end

---@param row findings.Row
local function finding_entry(row)
  local function count(number, noun)
    return number > 0 and not row.draft and ('%d %s%s'):format(number, noun, number == 1 and '' or 's')
  end
  local errors, warnings = count(row.errors, 'error'), count(row.warnings, 'warning')
  local state = joined({ row.status ~= 'open' and row.status, row.draft and 'being written', errors, warnings }, ', ')
  local severity = type(row.severity) == 'string' and row.severity or 'Unrated'
  local title = type(row.title) == 'string' and row.title or row.name
  local file = vim.fs.basename(row.name):gsub('%.md$', '')
  local handle = type(row.id) == 'string' and row.id or #file <= 12 and file
  return {
    module = severity,
    text = joined({ handle, state ~= '' and ('(%s)'):format(state), title }, ' '),
    location = row.location,
    words = joined({ row.name, severity, row.status, (errors or warnings) and 'problems' }, ' '),
  }
end

---@param reply { findings: table[], isSetUp: boolean }
---@param encoding string
---@param filter? string Words that a finding must all have.
local function list(reply, encoding, filter)
  if #reply.findings == 0 then
    local first = reply.isSetUp and '' or 'Run `:Findings init` to choose a platform and pin the commit. '
    return vim.notify(('There are no findings yet. %sTo start one, select code and run `:Findings new`.'):format(first))
  end
  local entries = vim.tbl_filter(function(entry)
    local all = (entry.text .. ' ' .. entry.words):lower()
    return vim.iter(vim.gsplit((filter or ''):lower(), '%s+')):all(function(word) return all:find(word, 1, true) end)
  end, vim.tbl_map(finding_entry, reply.findings))
  quickfix('Findings', entries, encoding)
end

--- Goes to a window that shows a file, so that what is opened next leaves the page in place.
function M.leave_page()
  local function has_file(window)
    return window ~= 0 and vim.bo[vim.api.nvim_win_get_buf(window)].buftype == ''
  end
  local previous = vim.fn.win_getid(vim.fn.winnr('#'))
  local windows = { vim.api.nvim_get_current_win(), previous, unpack(vim.api.nvim_tabpage_list_wins(0)) }
  local window = vim.iter(windows):find(has_file)
  if window then
    vim.api.nvim_set_current_win(window)
  else
    vim.cmd('aboveleft new')
  end
end

--- Types the new finding over its own text, which gives it tab stops.
---@param uri string
---@param snippet string
local function fill_in(uri, snippet)
  if vim.api.nvim_get_current_buf() == vim.uri_to_bufnr(uri) and not vim.bo.modified then
    vim.api.nvim_buf_set_lines(0, 0, -1, false, {})
    vim.snippet.expand((snippet:gsub('\n$', '')))
  end
end

--- Puts what a command changed on disk, and drops the hidden buffers of what it dismissed.
---@param reply { save?: string[], close?: string[] }
---@return boolean # Whether all was saved.
function M.settle(reply)
  for _, uri in ipairs(reply.save or {}) do
    local buffer = vim.uri_to_bufnr(uri)
    if vim.bo[buffer].modified then
      vim.api.nvim_buf_call(buffer, function() vim.cmd('silent! write!') end)
    end
    if vim.bo[buffer].modified then
      M.error(vim.uri_to_fname(uri) .. ' was changed, but could not be saved; save it yourself')
      return false
    end
  end
  for _, uri in ipairs(reply.close or {}) do
    local buffer = vim.uri_to_bufnr(uri)
    if not vim.bo[buffer].modified and #vim.fn.win_findbuf(buffer) == 0 then
      vim.api.nvim_buf_delete(buffer, {})
    end
  end
  return true
end

---@param reply table
local function tell(reply)
  local name = reply.offer and require('findings').name_of(reply.offer.command)
  local offer = name and ('%s with `:Findings %s`.'):format(reply.offer.label, name) or false
  local said = joined({ reply.done or reply.message or false, offer }, ' ')
  if reply.warnings and #reply.warnings > 0 then
    local lead = reply.done and said .. ' Before you submit it:' or said
    vim.notify(vim.trim(lead .. '\n- ' .. table.concat(reply.warnings, '\n- ')), vim.log.levels.WARN)
  elseif said ~= '' then
    vim.notify(said, ({ vim.log.levels.WARN, vim.log.levels.ERROR })[reply.status])
  end
end

---@param reply table
---@param encoding string
---@param filter? string
function M.reply(reply, encoding, filter)
  if reply.snippet then
    fill_in(reply.opened, reply.snippet)
  end
  if reply.copy then
    vim.fn.setreg('"', reply.copy)
    if vim.fn.has('clipboard') == 1 then
      vim.fn.setreg('+', reply.copy)
    end
  end
  tell(reply)
  if reply.beside then
    vim.cmd('tab split')
    vim.lsp.util.show_document(reply.beside[1], encoding, { focus = true })
    vim.cmd('rightbelow vsplit')
    vim.lsp.util.show_document(reply.beside[2], encoding, { focus = true })
  elseif reply.findings then
    list(reply, encoding, filter)
  elseif reply.locations then
    local entries = vim.tbl_map(function(item)
      return { text = joined({ item.label, item.detail or false }, '  '), location = item.location }
    end, reply.locations.items)
    quickfix(reply.locations.title, entries, encoding)
  end
end

return M
