package op

func diagramOperations() []Operation { return nil }
