-- Talks to the server: finds or starts it, and runs its commands.

local show = require('findings.show')

local M = {}

--- The client for `root`, which is started if there is none.
---@param root string
---@return vim.lsp.Client?
local function start(root)
  local config = vim.tbl_extend('force', vim.lsp.config.findings, { root_dir = root })
  local client = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false, silent = true }) or -1)
  if client and vim.wait(5000, function() return client.initialized end, 10) then
    return client
  end
  show.error('the server did not start; run `:checkhealth findings`')
end

--- The buffer's client; else any; else a new one for the working directory.
---@return vim.lsp.Client?
function M.get()
  local client = vim.lsp.get_clients({ name = 'findings', bufnr = 0 })[1]
    or vim.lsp.get_clients({ name = 'findings' })[1]
  if client then
    return client
  end
  local here = vim.fn.getcwd()
  return start(vim.fs.root(here, vim.lsp.config.findings.root_markers) or vim.fs.root(here, '.git') or here)
end

--- Whether the server of the audit at `root` reads the file in `buffer` as code.
---@param buffer integer
---@param root string
---@return boolean
function M.is_code(buffer, root)
  local client = start(root)
  local extensions = client and client.server_capabilities.experimental.findings.codeExtensions or {}
  return vim.list_contains(extensions, vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':e'))
end

--- Routes the commands of code actions and lenses through `execute`, and shows the lenses, the hints, the
--- marks and the completions.
---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  for _, name in ipairs(client.server_capabilities.executeCommandProvider.commands) do
    client.commands[name] = function(command)
      M.execute(client, name, command.arguments[1])
    end
  end
  require('findings.marks').refresh(client, buffer)
  if vim.bo[buffer].filetype == 'markdown' and vim.g.findings_hints ~= false then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if vim.g.findings_lenses == false then
    return
  elseif vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  else
    local function refresh()
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end
    local group = vim.api.nvim_create_augroup('findings.lenses.' .. buffer, {})
    local events = { 'BufEnter', 'InsertLeave', 'TextChanged' }
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = refresh })
    refresh()
  end
end

--- The buffers in which completion has been switched on.
---@type table<integer, boolean>
local completing = {}

--- Opens the menu while one types, in findings alone, and unless a plugin does so already.
---@param client vim.lsp.Client
---@param rows { location: lsp.Location }[]
local function complete_in(client, rows)
  for _, row in ipairs(rows) do
    local buffer = vim.fn.bufnr('^' .. vim.fn.escape(vim.uri_to_fname(row.location.uri), '[]*?{},\\') .. '$')
    if client.attached_buffers[buffer] and not completing[buffer] then
      completing[buffer] = true
      vim.bo[buffer].completeopt = 'menuone,noselect,fuzzy,popup'
      vim.lsp.completion.enable(true, client.id, buffer, { autotrigger = true })
    end
  end
end

--- The findings or the code have changed.
---@param client vim.lsp.Client
function M.changed(client)
  require('findings.page').refresh()
  local has_new = false
  for buffer in pairs(client.attached_buffers) do
    require('findings.marks').refresh(client, buffer)
    has_new = has_new or (vim.bo[buffer].filetype == 'markdown' and not completing[buffer])
  end
  local has_plugin = package.loaded.cmp or package.loaded['blink.cmp'] or _G.MiniCompletion
  if has_new and vim.g.findings_completion ~= false and not has_plugin then
    client:request('workspace/executeCommand', { command = 'findings.list', arguments = {} }, function(_, reply)
      complete_in(client, reply and reply.findings or {})
    end)
  end
end

--- The commands that have not ended, so that a second Enter does not run one twice.
---@type table<string, boolean>
local under_way = {}

--- Runs a command, answers its questions and shows its reply.
---@param client vim.lsp.Client
---@param command string
---@param argument table
---@param finished? fun(reply: table) Called unless it fails or is cancelled.
function M.execute(client, command, argument, finished)
  local key = client.id .. command .. vim.inspect(argument)
  if under_way[key] then
    return
  end
  under_way[key] = client:request('workspace/executeCommand', {
    command = command,
    arguments = { argument },
  }, function(failure, reply)
    under_way[key] = nil
    if failure then
      show.error(failure.message)
    elseif reply and reply.ask then
      show.ask(reply.ask, function(answer)
        M.execute(client, command, vim.tbl_extend('force', argument, { [reply.ask.argument] = answer }), finished)
      end)
    elseif reply and show.settle(reply) then
      if reply.page then
        require('findings.page').open({ client = client, command = command, argument = argument }, reply.page)
      end
      show.reply(reply, client.offset_encoding, argument.filter)
      if finished then
        finished(reply)
      end
    end
  end) or nil
end

return M
