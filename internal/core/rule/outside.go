package rule

// PackageSelector returns the selector that package:NAME stands for.
func PackageSelector(name string) *Selector {
	s := &Selector{Text: "package:" + name}
	s.setPackage(name)
	return s
}
