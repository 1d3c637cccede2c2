package huge

import "syscall"

func advise(room []byte) { _ = syscall.Madvise(room, syscall.MADV_HUGEPAGE) } // small pages only cost time
