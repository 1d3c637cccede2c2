package op

func policyOperations() []Operation { return nil }
