package op

func traceOperations() []Operation { return nil }
