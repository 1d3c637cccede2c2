package op

func changeOperations() []Operation { return nil }
