-- A page in a buffer of its own, where Enter follows a link or runs a button. The buffer has no file
-- and no swap file, so the page never reaches the disk.

local M = {}

---@class findings.Mark
---@field line integer
---@field start integer
---@field end integer
---@field style string
---@field target? integer

---@class findings.Page
---@field title string
---@field live boolean
---@field view { lines: string[], marks: findings.Mark[], folds: integer[][] }
---@field targets { location?: lsp.Location, command?: string, argument?: table }[]

---@class findings.Source
---@field client vim.lsp.Client
---@field command string
---@field argument table

--- What each buffer shows, and what made it.
---@type table<integer, { page: findings.Page, source: findings.Source, is_busy?: boolean, is_stale?: boolean }>
local shown = {}

local namespace = vim.api.nvim_create_namespace('findings.page')

local WINDOW_OPTIONS = {
  wrap = true, linebreak = true, breakindent = true, number = false, spell = false,
  foldmethod = 'manual', foldtext = '', fillchars = 'fold: ',
}

--- A fold is known by its heading, whose count may change.
---@param line string
---@return string
local function key_of(line)
  return (line:gsub('^%W*%d+ ', ''))
end

---@param buffer integer
---@param page findings.Page
local function draw(buffer, page)
  local is_same = vim.deep_equal(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), page.view.lines)
  shown[buffer].page = page
  local opened = {}
  for _, window in ipairs(is_same and {} or vim.fn.win_findbuf(buffer)) do
    opened[window] = vim.api.nvim_win_call(window, function()
      local heads = {}
      for line = 1, vim.fn.line('$') do
        local is_open = vim.fn.foldlevel(line) > 0 and vim.fn.foldclosed(line) == -1
        heads[key_of(vim.fn.getline(line))] = is_open or nil
      end
      return { heads = heads, view = vim.fn.winsaveview() }
    end)
  end
  if not is_same then
    vim.bo[buffer].modifiable = true
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, page.view.lines)
    vim.bo[buffer].modifiable = false
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, mark in ipairs(page.view.marks) do
    local group = 'Findings' .. mark.style:gsub('^%l', string.upper)
    vim.api.nvim_buf_set_extmark(buffer, namespace, mark.line, mark.start, { end_col = mark['end'], hl_group = group })
  end
  for window, before in pairs(opened) do
    vim.api.nvim_win_call(window, function()
      vim.cmd('normal! zE')
      for _, fold in ipairs(page.view.folds) do
        vim.cmd.fold({ range = { fold[1] + 1, fold[2] + 1 } })
        if before.heads[key_of(page.view.lines[fold[1] + 1])] then
          vim.cmd.foldopen({ range = { fold[1] + 1 } })
        end
      end
      vim.fn.winrestview(before.view)
    end)
  end
end

--- The links and buttons of the current buffer, in order.
---@return findings.Mark[]
local function stops()
  local view = shown[vim.api.nvim_get_current_buf()].page.view
  local marks = vim.tbl_filter(function(mark) return mark.target end, view.marks)
  table.sort(marks, function(a, b) return a.line < b.line or (a.line == b.line and a.start < b.start) end)
  return marks
end

--- A link may be taken from anywhere on its line, but a button only from on top of it.
local function enter()
  local state, line, column = shown[vim.api.nvim_get_current_buf()], vim.fn.line('.') - 1, vim.fn.col('.') - 1
  if vim.fn.foldclosed('.') ~= -1 then
    return vim.cmd.foldopen()
  end
  local on_line = vim.tbl_filter(function(mark) return mark.line == line end, stops())
  local mark = vim.iter(on_line):find(function(it) return it.start <= column and column < it['end'] end)
    or vim.iter(on_line):find(function(it) return it.style == 'link' end)
  local target = mark and state.page.targets[mark.target + 1]
  if not target then
    return
  end
  local window = vim.api.nvim_get_current_win()
  require('findings.show').leave_page()
  if target.location then
    vim.lsp.util.show_document(target.location, state.source.client.offset_encoding, { focus = true })
  else
    local argument = vim.tbl_extend('force', { uri = state.source.argument.uri }, target.argument)
    require('findings.client').execute(state.source.client, target.command, argument, function(reply)
      local leads_away = reply.page or reply.beside or reply.locations or reply.snippet
      if not leads_away and vim.api.nvim_win_is_valid(window) then
        vim.api.nvim_set_current_win(window)
      end
    end)
  end
end

---@param direction 1|-1
local function jump(direction)
  local line, column = vim.fn.line('.') - 1, vim.fn.col('.') - 1
  local marks = vim.iter(stops())
  local next = (direction == 1 and marks or marks:rev()):find(function(mark)
    return direction * (mark.line == line and mark.start - column or mark.line - line) > 0
  end)
  if next then
    vim.api.nvim_win_set_cursor(0, { next.line + 1, next.start })
    vim.cmd('normal! zv')
  end
end

---@param source findings.Source
---@param page findings.Page
function M.open(source, page)
  local name = 'findings://' .. page.title
  for old in pairs(shown) do
    if vim.api.nvim_buf_get_name(old) == name then
      vim.api.nvim_buf_delete(old, { force = true })
    end
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  shown[buffer] = { page = page, source = source }
  vim.api.nvim_create_autocmd('BufWipeout', { buffer = buffer, callback = function() shown[buffer] = nil end })
  vim.api.nvim_buf_set_name(buffer, name)
  vim.bo[buffer].bufhidden = 'wipe'
  local window = vim.api.nvim_open_win(buffer, true, { split = vim.o.columns >= 160 and 'right' or 'below' })
  for option, value in pairs(WINDOW_OPTIONS) do
    vim.wo[window][0][option] = value
  end
  vim.bo[buffer].filetype = 'findings'
  draw(buffer, page)
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, desc = 'Close the page' })
  vim.keymap.set('n', '<CR>', enter, { buffer = buffer, desc = 'Follow the link, run the button or open the fold' })
  vim.keymap.set('n', '<Tab>', function() jump(1) end, { buffer = buffer, desc = 'Next link or button' })
  vim.keymap.set('n', '<S-Tab>', function() jump(-1) end, { buffer = buffer, desc = 'Previous link or button' })
end

---@param buffer integer
local function refresh(buffer)
  local state = shown[buffer]
  state.is_stale = state.is_busy
  if state.is_busy then
    return
  end
  state.is_busy = true
  local argument = vim.tbl_extend('force', state.source.argument, { quiet = true })
  local params = { command = state.source.command, arguments = { argument } }
  state.source.client:request('workspace/executeCommand', params, function(failure, reply)
    state.is_busy = false
    if shown[buffer] ~= state then
      return
    end
    local problem = failure and failure.message or not reply.page and (reply.message or 'run the command again')
    for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
      vim.wo[window][0].winbar = problem and '%#WarningMsg#Out of date: ' .. problem:gsub('%%', '%%%%') or ''
    end
    if not problem then
      draw(buffer, reply.page)
    end
    if state.is_stale then
      refresh(buffer)
    end
  end, buffer)
end

--- Brings every page that can be made again up to date.
function M.refresh()
  for buffer, state in pairs(shown) do
    if state.page.live and not state.source.client:is_stopped() then
      refresh(buffer)
    end
  end
end

return M
