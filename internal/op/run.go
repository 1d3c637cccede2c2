package op

func runOperations() []Operation { return nil }
