-- Edits a copy of the party in a real Neovim, which finds `tiltyard` on the PATH.
--
--   nvim --clean --headless -l editors/neovim/test.lua

local here = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, "S").source:sub(2)))
dofile(here .. "/tilt.lua")
vim.cmd("filetype on")

local pack = vim.fn.tempname() .. " é"
vim.fn.mkdir(pack)
for name in vim.fs.dir(here .. "/../../examples/party") do
  assert(vim.uv.fs_copyfile(here .. "/../../examples/party/" .. name, pack .. "/" .. name))
end

local function await(what, holds)
  assert(vim.wait(60000, holds, 10), "waited in vain for " .. what)
  print("ok: " .. what)
end

local function edit(name)
  vim.cmd.edit(vim.fn.fnameescape(pack .. "/" .. name))
  await("the server to take " .. name, function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

--- Puts the cursor at the start of the first match.
local function find(pattern)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return assert(answer.result, vim.inspect(answer))
end

local function has(text, part)
  assert(text:find(part, 1, true), ("`%s` is not in: %s"):format(part, text))
end

local function messages()
  return table.concat(vim.tbl_map(function(it) return it.message end, vim.diagnostic.get(0)), "\n")
end

edit("rules.tilt")
find([[mhp \* \zsrest_heal]])
has(ask("hover").contents.value, "The share of their full HP and MP")
assert(#ask("references", { context = { includeDeclaration = true } }) == 3)

-- A line that is half typed is marked, and is completed all the same.
find("^  var may_act")
local line = vim.fn.line(".")
vim.fn.append(line, { "  let luck = 3d6 + u.hpp", "  if u. " })
await("the mistake to be marked", function() return messages():find("expected") end)
vim.api.nvim_win_set_cursor(0, { line + 2, 7 })
has(vim.inspect(ask("completion")), '"timers"')
find("3d6")
has(ask("hover").contents.value, "| 10 | 12.50% | 62.50% |")
vim.fn.deletebufline("%", line + 2)
await("the misspelling to be marked", function() return messages():find("did you mean `hp`") end)
vim.fn.setline(line + 1, "let  tank=Knight")
await("the marks to go", function() return messages() == "" end)

vim.lsp.buf.format({ timeout_ms = 60000 })
assert(vim.fn.getline(line + 1) == "  let tank = Knight")
find([[tank = \zsKnight]])
vim.lsp.buf.definition()
await("a row's definition in its sheet", function() return vim.fn.expand("%:t") == "heroes.csv" end)
assert(vim.fn.expand("<cword>") == "Knight")

edit("rules.tilt")
find([[tank = \zsKnight]])
vim.lsp.buf.rename("Templar")
await("the renaming", function() return vim.fn.getline(line + 1) == "  let tank = Templar" end)
vim.cmd("silent wall")
has(vim.fn.system({ "tiltyard", "eval", pack, "Classic.heroes" }), "Templar")

-- A sheet has its mistakes marked as it is typed in, and also when a spreadsheet saves it.
edit("skills.csv")
vim.cmd([[silent %s/a\.atk/a.akt/]])
await("a formula's mistake in its cell", function() return messages():find("did you mean `atk`") end)
vim.cmd("silent undo")
edit("data.tilt")
vim.fn.writefile({ "Ghost,x,1,1,1,1" }, pack .. "/growth.csv", "a")
await("a saved sheet's mistake", function() return messages():find("growth.csv: ") end)

local client = vim.lsp.get_clients()[1]
client:stop()
await("the server to end", function() return client:is_stopped() end)
