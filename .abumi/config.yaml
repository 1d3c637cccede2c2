# yaml-language-server: $schema=../schemas/config.json
# Clones and worktrees with this id share sessions and memory.
project: p_7tf6oajbrlwx
# The folders of the decision records. With none listed, a usual one such as docs/adr is read.
adr: []
