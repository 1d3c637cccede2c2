package op

func hostingOperations() []Operation { return nil }
