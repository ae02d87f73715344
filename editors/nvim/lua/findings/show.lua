-- Shows what a command replies. docs/protocol.md describes the shapes.

local M = {}

---@param message string
function M.error(message)
  vim.notify('findings: ' .. message, vim.log.levels.ERROR)
end

--- Calls `answered` unless the user cancels.
---@param question { prompt: string, choices: { value: string, label: string }[] }
---@param answered fun(answer: string)
function M.ask(question, answered)
  local function finish(answer)
    if answer and vim.trim(answer) ~= '' then
      answered(answer)
    end
  end
  if #question.choices == 0 then
    return vim.ui.input({ prompt = question.prompt .. ': ' }, finish)
  end
  local function label(choice)
    return choice.label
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

---@param row { id?: string, title?: string, name: string, severity?: string, errors: integer, warnings: integer }
local function finding_entry(row)
  local function count(number, noun)
    return number > 0 and ('%d %s%s'):format(number, noun, number == 1 and '' or 's')
  end
  local problems = joined({ count(row.errors, 'error'), count(row.warnings, 'warning') }, ', ')
  local title = type(row.title) == 'string' and row.title or row.name
  return {
    module = type(row.severity) == 'string' and row.severity or 'Unrated',
    text = joined({ row.id or false, title, problems ~= '' and ('(%s)'):format(problems) }, ' '),
    location = row.location,
  }
end

--- The buffer has no file and no swap file, so the page never reaches the disk.
---@param page { title: string, markdown: string }
local function open_page(page)
  local name = 'findings://' .. page.title
  for _, old in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_get_name(old) == name then
      vim.api.nvim_buf_delete(old, { force = true })
    end
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, name)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(page.markdown, '\r?\n'))
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = 'wipe'
  vim.api.nvim_open_win(buffer, true, { split = vim.o.columns >= 160 and 'right' or 'below' })
  vim.bo[buffer].filetype = 'markdown'
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, desc = 'Close the page' })
end

---@param reply table
---@param encoding string
function M.reply(reply, encoding)
  if reply.copy then
    vim.fn.setreg('"', reply.copy)
    if vim.fn.has('clipboard') == 1 then
      vim.fn.setreg('+', reply.copy)
    end
  end
  if reply.message then
    vim.notify(reply.message)
  elseif reply.page then
    open_page(reply.page)
  elseif reply.findings then
    quickfix('Findings', vim.tbl_map(finding_entry, reply.findings), encoding)
  elseif reply.locations then
    local entries = vim.tbl_map(function(item)
      return { text = joined({ item.label, item.detail or false }, '  '), location = item.location }
    end, reply.locations.items)
    quickfix(reply.locations.title, entries, encoding)
  end
end

return M
