if vim.g.loaded_findings then
  return
end
vim.g.loaded_findings = true

-- Neovim does not know these, and a buffer with no type is sent to no server.
local TYPES = { ['vyi?'] = 'vyper', circom = 'circom', yul = 'yul', huff = 'huff', tact = 'tact' }
for extension, filetype in pairs(TYPES) do
  vim.filetype.add({ pattern = { ['.*%.' .. extension] = { filetype, { priority = -1 } } } })
end

vim.api.nvim_create_user_command('Findings', function(call)
  require('findings').run(call)
end, {
  desc = 'Start, list, fix, judge and export findings',
  nargs = '*',
  range = true,
  complete = function(lead, line)
    return require('findings').complete(lead, line)
  end,
})

for group, like in pairs({
  FindingsHeading = 'Title',
  FindingsStrong = '@markup.strong',
  FindingsCode = '@markup.raw',
  FindingsLink = 'Underlined',
  FindingsButton = 'Special',
  FindingsReviewed = 'DiagnosticOk',
  FindingsGood = 'DiagnosticOk',
  FindingsDoubtful = 'DiagnosticWarn',
  FindingsBad = 'DiagnosticError',
  FindingsQuiet = 'Comment',
  FindingsAdded = 'Added',
  FindingsRemoved = 'Removed',
  FindingsCritical = 'DiagnosticError',
  FindingsHigh = 'DiagnosticError',
  FindingsMedium = 'DiagnosticWarn',
  FindingsLow = 'DiagnosticInfo',
  ['@lsp.mod.verified.markdown'] = 'DiagnosticOk',
}) do
  vim.api.nvim_set_hl(0, group, { link = like, default = true })
end

-- An autocommand, because a user's own `on_attach` would replace one in the configuration.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('findings', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'findings' then
      require('findings.client').attach(client, event.buf)
    end
  end,
})
