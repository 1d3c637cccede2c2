package op

func recordOperations() []Operation { return nil }
