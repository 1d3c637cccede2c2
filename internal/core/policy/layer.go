package policy

import (
	"abumi/internal/base/diag"
	"abumi/internal/base/yamlfile"
)

// File is where a project keeps its layer. It is optional.
const File = ".abumi/policy.yaml"

// Layer is the policy that one party sets: the user or server, the project, or an agent.
type Layer struct {
	Confidential Confidential       `yaml:"confidential" doc:"What may reach local endpoints only."`
	Rules        yamlfile.Map[Rule] `yaml:"rules" doc:"The rules, by name. What none of them covers is allowed."`
}

// Confidential marks files.
type Confidential struct {
	Paths    []yamlfile.Word `yaml:"paths" doc:"Globs. One without a slash matches in any folder."`
	Elements []yamlfile.Word `yaml:"elements" doc:"Elements of the model, with all inside them."`
	At       diag.Place
}

// Rule has one of deny, ask and redact.
type Rule struct {
	Deny   *Match  `yaml:"deny" doc:"Refuse what matches."`
	Ask    *Match  `yaml:"ask" doc:"Let what matches pass only once a person allows it."`
	Redact *Match  `yaml:"redact" doc:"Replace the text that matches with a placeholder."`
	Unless []Match `yaml:"unless" doc:"Exceptions to this rule alone."`
	Reason string  `yaml:"reason" doc:"Why, and what to do instead. The agent reads it."`
}

// Match covers the actions for which all its keys hold. A key holds if any of its values does.
type Match struct {
	At       []Checkpoint    `yaml:"at" doc:"The checkpoints. By default, egress with an endpoint, tool with a tool, command or path, and otherwise all."`
	Agent    []yamlfile.Word `yaml:"agent" doc:"A client such as claude, or an agent of a team. * stands for any characters."`
	Tool     []yamlfile.Word `yaml:"tool" doc:"A tool's name. * stands for any characters."`
	Command  []yamlfile.Word `yaml:"command" doc:"A program, with the words and options that its call must have, such as git push --force."`
	Read     []yamlfile.Word `yaml:"read" doc:"Globs for files that are read. One without a slash matches in any folder."`
	Write    []yamlfile.Word `yaml:"write" doc:"Globs for files that are written, moved or deleted."`
	Endpoint []yamlfile.Word `yaml:"endpoint" doc:"local or external. The user's own settings may also give a name."`
	Text     []yamlfile.Word `yaml:"text" doc:"Regular expressions, in single quotes."`
}

// Origin says whose layer it is.
type Origin string

// The origins, from the widest.
const (
	Default Origin = "default"
	Server  Origin = "server"
	User    Origin = "user"
	Project Origin = "project"
	Agent   Origin = "agent"
)

// inRepository reports whether the layer comes with a repository, and so is nobody's own.
func (o Origin) inRepository() bool { return o == Project || o == Agent }

// Schema returns the JSON Schema of a project's policy file.
func Schema() map[string]any { return yamlfile.Schema[Layer]("abumi policy") }
