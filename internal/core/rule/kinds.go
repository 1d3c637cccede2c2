package rule

import "reflect"

// kinds lists the kinds of rule. Each field's type implements [kind], and a rule sets exactly one.
type kinds struct {
	Forbid      *forbidSpec     `yaml:"forbid" doc:"Some code may not import some other."`
	Allow       *allowSpec      `yaml:"allow" doc:"Some code may import only what is listed."`
	Layers      layersSpec      `yaml:"layers" doc:"Each layer may use those after it, and none before it. A layer is a selector or a list of them."`
	Independent independentSpec `yaml:"independent" doc:"None of these may import another of them."`
	Acyclic     *acyclicSpec    `yaml:"acyclic" doc:"No cycle of imports among elements, folders or files."`
	Interface   *interfaceSpec  `yaml:"interface" doc:"Outsiders may import only these paths of some code."`
	Declared    *declaredSpec   `yaml:"declared" doc:"An element may import only what the model says that it uses."`

	ForbidPattern  *forbidPatternSpec  `yaml:"forbid-pattern" doc:"Some files may not hold this text."`
	RequirePattern *requirePatternSpec `yaml:"require-pattern" doc:"Some files must each hold this text."`
	Naming         *namingSpec         `yaml:"naming" doc:"What files, types and functions are called."`
	Ban            *banSpec            `yaml:"ban" doc:"Outside packages that may be neither imported nor listed in a manifest."`
	RequireFile    *requireFileSpec    `yaml:"require-file" doc:"Files that must exist, such as a contract for each service."`
	Model          *modelSpec          `yaml:"model" doc:"What the model must say of its elements."`
}

// Kinds returns the keys of the kinds of rule.
func Kinds() (keys []string) {
	for field := range reflect.TypeFor[kinds]().Fields() {
		keys = append(keys, field.Tag.Get("yaml"))
	}
	return keys
}
