package op

func accessOperations() []Operation { return nil }
