package op

func contextOperations() []Operation { return nil }
