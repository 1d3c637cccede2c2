package rule

// Standard reports whether an outside package comes with its language's runtime.
func Standard(language, name string) bool { return isStandard(language, name) }
