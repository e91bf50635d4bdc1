-- The cases of main.rs, which names one in $CASE. Lines count from 0, as they do in the protocol.

local PATIENCE_MS = 120000

---@param actual any
---@param expected any
local function same(actual, expected)
  assert(vim.deep_equal(actual, expected), debug.traceback(vim.inspect(actual) .. " is not " .. vim.inspect(expected)))
end

---@param text string
---@param part string
local function has(text, part)
  assert(text:find(part, 1, true), debug.traceback("no " .. part .. " in " .. text))
end

---@param buffer integer
---@param count integer
---@return table[] errors
local function await_errors(buffer, count)
  vim.wait(PATIENCE_MS, function() return #vim.diagnostic.get(buffer) == count end, 10)
  same(#vim.diagnostic.get(buffer), count)
  return vim.diagnostic.get(buffer)
end

---@param line integer
---@param old string
---@param new string
local function edit(line, old, new)
  local text = vim.fn.getline(line + 1)
  local first, last = text:find(old, 1, true)
  vim.api.nvim_buf_set_lines(0, line, line + 1, true, { text:sub(1, first - 1) .. new .. text:sub(last + 1) })
end

---@param method string
---@param params table
---@return any result
local function ask(method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(0) }
  local _, reply = next(assert(vim.lsp.buf_request_sync(0, method, params, PATIENCE_MS)))
  assert(not reply.error, vim.inspect(reply))
  return reply.result
end

--- Asks at the end of the first `text` in a line.
---@param method string
---@param line integer
---@param text string
---@return any result
local function ask_at(method, line, text)
  local whole = vim.fn.getline(line + 1)
  local _, units = vim.str_utfindex(whole, select(2, whole:find(text, 1, true)))
  local position = { line = line, character = units }
  return ask("textDocument/" .. method, { position = position, context = { includeDeclaration = true, triggerKind = 1 } })
end

---@param locations table[]
---@return string[] places
local function places(locations)
  return vim.tbl_map(function(place)
    local file = vim.uri_to_fname(place.uri)
    assert(vim.fn.filereadable(file) == 1, file)
    return vim.fn.fnamemodify(file, ":t") .. ":" .. place.range.start.line .. ":" .. place.range.start.character
  end, locations)
end

---@param list table[]
---@param key string
---@return string words
local function joined(list, key)
  return " " .. table.concat(vim.tbl_map(function(item) return item[key] end, list), " ") .. " "
end

---@type table<string, fun()>
local cases = {}

function cases.errors_come_and_go_as_you_type()
  edit(8, "{by}", "{bye}")
  local found = await_errors(0, 1)[1]
  same(found.message, "unknown field `bye`\nhelp: did you mean `by`?")
  -- The line has characters of two and of four bytes.
  same({ found.lnum, vim.fn.getline(9):sub(found.col + 1, found.end_col) }, { 8, "bye" })
  edit(8, "{bye}", "{by}")
  await_errors(0, 0)
  edit(8, "shf.{turn}.wrap.b32", "mov.u32 {res}, %clock; x")
  has(await_errors(0, 1)[1].message, "claims less than `%clock` does")
end

function cases.an_unsaved_file_is_seen_by_the_others()
  local own = vim.api.nvim_get_current_buf()
  vim.cmd("split shared.ops")
  edit(8, "Word", "Ward")
  has(await_errors(own, 1)[1].message, "unknown class `Word`")
  vim.cmd("bdelete!")
  await_errors(own, 0)
end

function cases.hover_shows_effects_targets_and_ptx()
  local shown = ask_at("hover", 3, "rot").contents.value
  for _, part in ipairs({ "Rotates a word.", "`pure`", "sm_80", "shf.l.wrap.b32" }) do
    has(shown, part)
  end
  has(ask_at("hover", 4, "left").contents.value, "Towards the high bits.")
  has(ask_at("hover", 8, "{by").contents.value, "attr by: int in 1..=31;")
  same(ask_at("hover", 6, "  "), nil)
end

function cases.names_lead_to_their_definitions_and_uses()
  same(places(ask_at("definition", 3, "Word")), { "shared.ops:8:6" })
  same(places(ask_at("definition", 4, "Turn")), { "shared.ops:2:5" })
  same(places(ask_at("definition", 4, "left")), { "shared.ops:4:4" })
  same(places(ask_at("definition", 8, "{res")), { "shared.ops:10:11" })
  same(places(ask_at("definition", 0, "shared")), { "shared.ops:0:0" })
  has(places(ask_at("definition", 11, "PureUn"))[1], "core.ops:")
  same(places(ask_at("references", 8, "{value")), { "own.ops:8:53", "own.ops:8:62", "shared.ops:9:12" })
end

function cases.a_half_written_file_still_works()
  edit(7, "requires sm >= 80;", "check turn == ")
  await_errors(0, 1)
  local offered = joined(ask_at("completion", 7, "== "), "label")
  for _, word in ipairs({ " left ", " right ", " by ", " value " }) do
    has(offered, word)
  end
  same(places(ask_at("definition", 8, "{turn")), { "own.ops:4:9" })
  same(places(ask_at("definition", 7, "turn")), { "own.ops:4:9" })
  has(ask_at("hover", 3, "rot").contents.value, "shf.l.wrap.b32")
  same(ask("textDocument/formatting", { options = { tabSize = 4, insertSpaces = true } }), nil)
  edit(7, "check turn == ", "effects reads(")
  has(joined(ask_at("completion", 7, "reads("), "label"), " global ")
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { "op unclosed : Word<i64> {", "    attr way: " })
  has(joined(ask_at("completion", 13, "way: "), "label"), " Turn ")
  has(joined(ask_at("completion", 12, ": W"), "label"), " PureUnary ")
  same(joined(ask("textDocument/documentSymbol", {}), "name"), " rotate reverse unclosed ")
end

function cases.renaming_edits_every_file_and_keeps_the_ptx()
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { 'class Unused : Word<i64> { lower asm "value {value};"; }' })
  for _, case in ipairs({ { 8, "{value", "word" }, { 4, "left", "up" }, { 3, "Word", "Bits" }, { 3, "rotate", "spin" } }) do
    local line, text, name = unpack(case)
    local place = ask_at("prepareRename", line, text).start
    local edit = ask("textDocument/rename", { position = place, newName = name })
    vim.lsp.util.apply_workspace_edit(edit, "utf-16")
    -- Neovim holds back another buffer's changes for a while, but not its closing.
    vim.cmd("wall | silent! bwipeout shared.ops")
  end
  has(vim.fn.getline(9), "{res}, {word}, {word}, {by}")
  same(vim.fn.getline(4, 5), { "op spin : Bits<i32> {", "    attr turn: Turn = up;" })
  same(vim.fn.getline("$"), 'class Unused : Bits<i64> { lower asm "value {word};"; }')
  has(table.concat(vim.fn.readfile("shared.ops")), 'up ptx "l",    right ptx "r",}class Bits<T> {    operand word: T;')

  vim.api.nvim_buf_set_lines(0, -1, -1, true, { "enum Way { down }" })
  local edit = ask("textDocument/rename", { position = { line = 13, character = 12 }, newName = "low" })
  vim.lsp.util.apply_workspace_edit(edit, "utf-16")
  same(vim.fn.getline("$"), 'enum Way { low ptx "down" }')
end

function cases.symbols_are_listed()
  local symbols = ask("textDocument/documentSymbol", {})
  same({ joined(symbols, "name"), joined(symbols[1].children, "name") }, { " rotate reverse ", " turn by " })
  same(joined(ask("workspace/symbol", { query = "TURN" }), "name"), " Turn ")
end

function cases.formatting_tidies_the_buffer()
  local tidy = vim.fn.getline(1, "$")
  edit(4, "    attr turn: Turn = left", "attr  turn :Turn=left ")
  local edits = ask("textDocument/formatting", { options = { tabSize = 4, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), "utf-16")
  same(vim.fn.getline(1, "$"), tidy)
end

function cases.a_long_session_renews_the_worker()
  local _, client = next(vim.lsp.buf_get_clients(0))
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { "// " .. string.rep("x", 2 ^ 20) })
  local workers = {}
  for round = 1, 12 do
    edit(2, "///", "/// round" .. round)
    has(ask_at("hover", 3, "rot").contents.value, "round" .. round)
    local children = vim.api.nvim_get_proc_children(client.rpc.pid)
    assert(#children <= 1, "an old worker lives on")
    workers[children[1] or "none"] = true
  end
  workers.none = nil
  assert(vim.tbl_count(workers) > 1, "one worker did it all")
end

function cases.the_syntax_file_gives_colours()
  local groups = vim.tbl_map(function(place)
    return vim.fn.synIDattr(vim.fn.synID(place[1] + 1, place[2] + 1, 1), "name")
  end, { { 0, 0 }, { 0, 10 }, { 2, 0 }, { 3, 12 }, { 4, 4 } })
  same(groups, { "nvvmItem", "nvvmString", "nvvmDoc", "nvvmType", "nvvmMember" })
end

vim.g.nvvm_opgen = vim.env.OPGEN
vim.opt.runtimepath:append(vim.env.CHECKOUT .. "/editors/neovim")
vim.cmd("runtime! ftdetect/nvvm-ops.vim")
vim.cmd("edit own.ops")
assert(vim.wait(PATIENCE_MS, function()
  local _, client = next(vim.lsp.buf_get_clients(0))
  return client ~= nil and client.initialized
end, 10), "the server did not start")
cases[vim.env.CASE]()
io.stderr:write("passed\n")
vim.cmd("quitall!")
