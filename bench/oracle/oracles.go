package oracle

func oracles() []oracle {
	return append([]oracle{
		goOracle(),
		pythonOracle(),
		typescriptOracle(),
		rustOracle(),
		csharpOracle(),
	}, jvmOracles()...)
}
