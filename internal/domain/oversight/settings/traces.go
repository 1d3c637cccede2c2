package settings

// Tracing says whether traces are kept, and how many.
type Tracing struct {
	Off          bool `yaml:"off" doc:"Record nothing."`
	KeepDays     int  `yaml:"keepDays" doc:"How long a span is kept. By default, 30."`
	MaxMegabytes int  `yaml:"maxMegabytes" doc:"The most that one project's traces may take; the oldest go first. By default, 256."`
}
