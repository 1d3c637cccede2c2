package op

func insightOperations() []Operation { return nil }
