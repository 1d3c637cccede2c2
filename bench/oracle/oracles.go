package oracle

func oracles() []oracle {
	return []oracle{
		goOracle(),
		pythonOracle(),
		typescriptOracle(),
	}
}
