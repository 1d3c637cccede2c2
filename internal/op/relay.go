package op

func relayOperations() []Operation { return nil }
