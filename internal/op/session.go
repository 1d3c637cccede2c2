package op

func sessionOperations() []Operation { return nil }
