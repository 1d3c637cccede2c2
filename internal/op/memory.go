package op

func memoryOperations() []Operation { return nil }
