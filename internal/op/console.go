package op

func consoleOperations() []Operation { return nil }
