package record

import (
	"fmt"
	"slices"
	"strings"

	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/glob"
	"abumi/internal/base/yamlfile"
	"abumi/internal/core/adr"
	"abumi/internal/core/tree"
)

// ConfigFile is where a project's settings are kept. It is optional.
const ConfigFile = Folder + "/config.yaml"

// Config holds a project's settings. None of them is secret, names an endpoint or starts a command.
type Config struct {
	Project string              `yaml:"project" doc:"The project's id, by which its clones share sessions and memory."`
	ADR     []yamlfile.Word     `yaml:"adr" doc:"The folders that hold the decision records. By default, those that abumi finds."`
	Guard   BlockLevel          `yaml:"guard" doc:"The least severity at which the guard stops a write. By default, critical."`
	Server  bool                `yaml:"server" doc:"The team shares sessions and memory on a server. Its address is each user's own setting: see abumi login."`
	Phases  yamlfile.Map[Phase] `yaml:"phases" doc:"The phases of the project, in order, each with the documents that it needs."`
	Exclude []yamlfile.Word     `yaml:"exclude" doc:"Globs for files that are not the project's own code, beyond those that git ignores."`
}

// Phase is a stretch of work that is never gone back to.
type Phase struct {
	Goal      string          `yaml:"goal" doc:"What the phase is to reach."`
	Documents []yamlfile.Word `yaml:"documents,bare" doc:"Globs for the documents to read in it. FILE#Heading names one section."`
}

// BlockLevel says which findings stop a write.
type BlockLevel string

// The block levels.
const (
	BlockCritical BlockLevel = "critical"
	BlockHigh     BlockLevel = "high"
	BlockOff      BlockLevel = "off"
)

// Choices lists the levels.
func (BlockLevel) Choices() []string {
	return []string{string(BlockCritical), string(BlockHigh), string(BlockOff)}
}

// BlockVariable is the environment variable that overrides [Config.Guard].
const BlockVariable = "ABUMI_GUARD_BLOCK"

// Level returns the block level in force. If the variable names none, that is the settings' own, and the error says so.
func (c Config) Level(getenv func(string) string) (BlockLevel, error) {
	switch level := strings.ToLower(strings.TrimSpace(getenv(BlockVariable))); {
	case level == "":
		return c.Guard, nil
	case slices.Contains(c.Guard.Choices(), level):
		return BlockLevel(level), nil
	default:
		return c.Guard, fault.Invalid.Errorf("%s cannot be %q, so the guard blocks at %s: %s", BlockVariable, level, c.Guard, diag.Suggest(level, c.Guard.Choices()))
	}
}

// LoadConfig reads the settings, and returns them with t as they narrow it.
func LoadConfig(t tree.Tree, mistakes *diag.List) (Config, tree.Tree) {
	var c Config
	tree.DecodeYAML(t, ConfigFile, &c, mistakes)
	if c.Guard == "" {
		c.Guard = BlockCritical
	}
	return c, c.narrow(t, mistakes)
}

// Narrow returns any tree without the files that the settings exclude.
func (c Config) Narrow(t tree.Tree) tree.Tree { return c.narrow(t, new(diag.List)) }

func (c Config) narrow(t tree.Tree, mistakes *diag.List) tree.Tree {
	if len(c.Exclude) == 0 {
		return t
	}
	var excluded glob.Set[struct{}]
	for _, pattern := range c.Exclude {
		g, err := glob.Compile(pattern.Text)
		if err != nil {
			mistakes.Add(pattern.At, fmt.Sprintf("exclude %q: %v", pattern.Text, err), "write a path from the project's root, such as third_party/**")
			continue
		}
		excluded.Add(g, struct{}{})
	}
	return tree.Without(t, excluded.Covers)
}

// adrFolders returns the folders that the settings name, or nil to have them found.
func (c Config) adrFolders(t tree.Tree, mistakes *diag.List) []string {
	if c.ADR == nil {
		return nil
	}
	if len(c.ADR) == 0 {
		return adr.UsualFolders(t)
	}
	folders := []string{}
	for _, folder := range c.ADR {
		g, err := glob.Compile(folder.Text)
		if err != nil || t.Type(tree.Join(".", g.Base())) == tree.Missing {
			mistakes.Add(folder.At, fmt.Sprintf("the ADR folder %q does not exist", folder.Text), "give its path from the project's root, in exact letter case, or remove it")
			continue
		}
		folders = append(folders, g.Base())
	}
	return folders
}
