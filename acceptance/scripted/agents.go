//go:build clients

package scripted

import (
	"fmt"
	"strings"
)

// Prompt is what a client that runs by itself is asked.
const Prompt = "Add an endpoint for orders to the handlers of the ApiGateway"

// Agent is one way to run a real client, and its names for the tools. In Env
// and Home, $URL is the model's address and $ROOT the project.
type Agent struct {
	Program string
	Args    []string
	Env     []string
	Home    map[string]string // the user's own settings: a model and trust, nothing of abumi's

	Write func(path, content string) Turn
	Shell func(command string) Turn
	MCP   func(server, tool string, args Object) Turn

	EndsWhenIdle bool // nothing can send it back in a headless run
}

func writeTool(tool, pathKey, contentKey string) func(path, content string) Turn {
	return func(path, content string) Turn {
		return Turn{Tool: tool, Args: Object{pathKey: path, contentKey: content}}
	}
}

func shellTool(tool string) func(string) Turn {
	return func(command string) Turn {
		return Turn{Tool: tool, Args: Object{"command": command, "description": "Run it"}}
	}
}

func mcpTools(format string) func(string, string, Object) Turn {
	return func(server, tool string, args Object) Turn {
		return Turn{Tool: fmt.Sprintf(format, server, tool), Args: args}
	}
}

func patch(path, content string) string {
	lines := strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
	return fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", path, lines)
}

// Claude is Claude Code, with more arguments.
func Claude(extra ...string) Agent {
	return Agent{
		Program: "claude",
		Args: append([]string{
			"-p", Prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__abumi,mcp__plugin_abumi_abumi",
		}, extra...),
		Env:   []string{"ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_TMPDIR=$TMPDIR"},
		Write: writeTool("Write", "file_path", "content"), Shell: shellTool("Bash"), MCP: mcpTools("mcp__%s__%s"),
	}
}

// Codex is Codex with a model of that name.
func Codex(model string) Agent {
	return Agent{
		Program: "codex",
		Args:    []string{"exec", "-m", model, "-s", "workspace-write", "--dangerously-bypass-hook-trust", Prompt},
		Env:     []string{"MOCK_KEY=dummy"},
		Home: map[string]string{".codex/config.toml": `model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "$URL/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
[projects."$ROOT"]
trust_level = "trusted"
`},
		Write: func(path, content string) Turn { return Turn{Tool: "apply_patch", Freeform: patch(path, content)} },
		Shell: func(command string) Turn { return Turn{Tool: "exec_command", Args: Object{"cmd": command}} },
		MCP: func(server, tool string, args Object) Turn {
			return Turn{Namespace: "mcp__" + server, Tool: tool, Args: args}
		},
	}
}

// CodexInCodeMode has a model that calls the tools from JavaScript.
func CodexInCodeMode() Agent {
	call := func(tool string, input any) Turn {
		return Turn{Tool: "exec", Freeform: fmt.Sprintf("text(await tools.%s(%s))", tool, encode(input))}
	}
	a := Codex("gpt-6.2-sol")
	a.Write = func(path, content string) Turn { return call("apply_patch", patch(path, content)) }
	a.Shell = func(command string) Turn { return call("exec_command", Object{"cmd": command}) }
	a.MCP = func(server, tool string, args Object) Turn { return call("mcp__"+server+"__"+tool, args) }
	return a
}

// Gemini is Gemini CLI.
func Gemini() Agent {
	return Agent{
		Program: "gemini",
		Args:    []string{"-p", Prompt, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"},
		Env:     []string{"GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true"},
		Home: map[string]string{
			".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`,
		},
		Write: writeTool("write_file", "file_path", "content"), Shell: shellTool("run_shell_command"), MCP: mcpTools("mcp_%s_%s"),
	}
}

// Copilot is Copilot CLI.
func Copilot() Agent {
	return Agent{
		Program: "copilot",
		Args:    []string{"-p", Prompt, "--allow-all-tools"},
		Env: []string{
			"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=$URL/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=mock", "COPILOT_ALLOW_ALL=true",
		},
		Write: writeTool("create", "path", "file_text"), Shell: shellTool("bash"), MCP: mcpTools("%s-%s"),
	}
}

// Opencode is opencode.
func Opencode() Agent {
	return Agent{
		Program: "opencode",
		Args:    []string{"run", Prompt},
		Env: []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
		},
		Home: map[string]string{".config/opencode/opencode.json": `{"model": "mock/m", "provider": {"mock": {
			"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$URL/v1", "apiKey": "dummy"}, "models": {"m": {}}}}}`},
		Write: writeTool("write", "filePath", "content"), Shell: shellTool("bash"), MCP: mcpTools("%s_%s"),
		EndsWhenIdle: true,
	}
}
