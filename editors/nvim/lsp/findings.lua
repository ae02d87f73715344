-- The configuration that `vim.lsp.enable('findings')` loads.

local MARKERS = { 'findings.toml', 'GRIMOIRE.md' }
local ALWAYS = { 'markdown', 'solidity' }

---@type vim.lsp.Config
return {
  cmd = { 'findings', 'server' },
  root_markers = MARKERS,
  root_dir = function(buffer, start)
    local audit = vim.fs.root(buffer, MARKERS)
    if vim.list_contains(ALWAYS, vim.bo[buffer].filetype) then
      start(audit or vim.fs.root(buffer, '.git'))
    -- Every project has code in other languages, so that is sent only in a folder that is set up as an audit.
    elseif audit and require('findings.client').is_code(buffer, audit) then
      start(audit)
    end
  end,
  -- This client shows the replies of the server's commands and answers their questions.
  capabilities = {
    experimental = { findings = { letterTriggers = true, optionalQuestions = true, pages = 'lines', saves = true } },
  },
  handlers = {
    ['findings/changed'] = function(_, _, context)
      require('findings.client').changed(assert(vim.lsp.get_client_by_id(context.client_id)))
    end,
  },
}
