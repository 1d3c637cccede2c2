package op

func alertOperations() []Operation { return nil }
