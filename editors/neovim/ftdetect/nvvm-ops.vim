autocmd BufRead,BufNewFile *.ops setlocal filetype=nvvm-ops
