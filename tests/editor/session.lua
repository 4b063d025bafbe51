-- The set-up is the one in docs/editors.md.
vim.lsp.config("mergelint", { cmd = { "mergelint", "lsp" }, filetypes = { "sql", "python" } })
vim.lsp.enable("mergelint")
vim.cmd("filetype on")

local function open(name, lines)
  vim.cmd.edit(name)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
  return vim.api.nvim_get_current_buf()
end

local function finding(buffer, rule)
  return vim.iter(vim.diagnostic.get(buffer)):find(function(each) return each.code == rule end)
end

local function await(what, holds)
  assert(vim.wait(30000, holds, 10), what)
  print("ok: " .. what)
end

local function ask(buffer, method, parameters)
  parameters.textDocument = { uri = vim.uri_from_bufnr(buffer) }
  local _, reply = next(vim.lsp.buf_request_sync(buffer, method, parameters, 30000))
  return reply.result
end

local function apply(buffer, title)
  local everywhere = { start = { line = 0, character = 0 }, ["end"] = { line = 99, character = 0 } }
  local actions = ask(buffer, "textDocument/codeAction", { range = everywhere, context = { diagnostics = {} } })
  local action = assert(vim.iter(actions):find(function(each) return each.title:find(title, 1, true) end), title)
  vim.lsp.util.apply_workspace_edit(action.edit, vim.lsp.get_clients()[1].offset_encoding)
end

local view = open("heats.sql", { "CREATE VIEW heats AS SELECT kiln_id, MAX(heat) AS heat FROM firing GROUP BY kiln_id, shelf;" })
local load = open("load.sql", {
  "MERGE INTO kiln t /* 🔥 é */ USING heats s ON t.kiln_id = s.kiln_id",
  "WHEN MATCHED THEN UPDATE SET heat = s.heat;",
})
await("two buffers that were never saved give a finding", function() return finding(load, "multi-match") end)
local marked = finding(load, "multi-match")
assert(vim.api.nvim_buf_get_text(load, marked.lnum, marked.col, marked.end_lnum, marked.end_col, {})[1] == "heats")

local hover = ask(load, "textDocument/hover", { position = { line = 1, character = 0 } })
assert(hover.contents.value:find("evidence that it holds a key twice", 1, true))

apply(load, "Ignore multi-match")
await("the comment hides it", function() return not finding(load, "multi-match") end)
vim.api.nvim_buf_set_lines(load, 0, 1, false, {})
await("it comes back", function() return finding(load, "multi-match") end)

vim.api.nvim_buf_set_lines(view, 0, -1, false, { "CREATE VIEW heats AS SELECT kiln_id, MAX(heat) AS heat FROM firing GROUP BY 1;" })
await("a change to the view reaches the load", function() return not finding(load, "multi-match") end)

vim.api.nvim_buf_set_lines(load, 0, -1, false, { "MERGE INTO kiln t USING (SELECT" })
await("half a statement is reported", function() return finding(load, "unparsed-merge") end)

vim.api.nvim_buf_set_lines(load, 0, -1, false, {
  "MERGE INTO kiln t USING (SELECT * FROM firing /* 🔥 */ WHERE fired_at > (SELECT MAX(fired_at) FROM kiln)) s",
  "ON t.kiln_id = s.kiln_id WHEN NOT MATCHED THEN INSERT (kiln_id, fired_at) VALUES (s.kiln_id, s.fired_at);",
})
await("a finding with a fix", function() return finding(load, "null-watermark") end)
apply(load, "Unsafe fix")
assert(vim.api.nvim_buf_get_lines(load, 0, 1, false)[1]:find("(SELECT COALESCE(MAX(fired_at), ", 1, true))
await("the fix takes it away", function() return not finding(load, "null-watermark") end)
