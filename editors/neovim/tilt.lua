-- Tilt in Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.

vim.filetype.add({ extension = { tilt = "tilt" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "tilt",
  command = [[setlocal commentstring=#\ %s shiftwidth=2 expandtab]],
})

-- The server says nothing of a sheet unless a pack reads it.
vim.lsp.config("tiltyard", { cmd = { "tiltyard", "lsp" }, filetypes = { "tilt", "csv", "tsv" } })
vim.lsp.enable("tiltyard")
