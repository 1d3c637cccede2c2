package op

func checkOperations() []Operation { return nil }
