package op

func teamOperations() []Operation { return nil }
