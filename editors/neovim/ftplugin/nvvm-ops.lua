-- Connects each .ops buffer to one `nvvm-opgen lsp`. Set `vim.g.nvvm_opgen` if that is not on the path.

vim.bo.commentstring = "// %s"
vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"

---@type table
local config = { name = "nvvm-opgen", cmd = { vim.g.nvvm_opgen or "nvvm-opgen", "lsp" } }
if vim.lsp.start then
  vim.lsp.start(config)
else
  -- Before Neovim 0.8, a plugin must share its client between buffers by itself.
  if not (vim.g.nvvm_opgen_client and vim.lsp.get_client_by_id(vim.g.nvvm_opgen_client)) then
    vim.g.nvvm_opgen_client = vim.lsp.start_client(config)
  end
  vim.lsp.buf_attach_client(0, vim.g.nvvm_opgen_client)
end
