//go:build clients

package clients

import (
	"fmt"
	"strings"
)

// agent is one way to run a real client, and its names for the tools. In args,
// env and home, $URL is the model's address and $ROOT the project.
type agent struct {
	program string
	args    []string
	env     []string
	home    map[string]string // the user's own settings: a model and trust, nothing of abumi's

	write func(path, content string) turn
	shell func(command string) turn
	mcp   func(tool string, args object) turn

	endsWhenIdle bool // nothing can send it back in a headless run
}

func writeTool(tool, pathKey, contentKey string) func(path, content string) turn {
	return func(path, content string) turn {
		return turn{tool: tool, args: object{pathKey: path, contentKey: content}}
	}
}

func shellTool(tool string) func(string) turn {
	return func(command string) turn {
		return turn{tool: tool, args: object{"command": command, "description": "Run it"}}
	}
}

func mcpTools(prefix string) func(string, object) turn {
	return func(tool string, args object) turn { return turn{tool: prefix + tool, args: args} }
}

func patch(path, content string) string {
	lines := strings.ReplaceAll(strings.TrimSuffix(content, "\n"), "\n", "\n+")
	return fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", path, lines)
}

func claude(extra ...string) agent {
	return agent{
		program: "claude",
		args: append([]string{
			"-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__abumi,mcp__plugin_abumi_abumi",
		}, extra...),
		env:   []string{"ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_TMPDIR=$TMPDIR"},
		write: writeTool("Write", "file_path", "content"), shell: shellTool("Bash"), mcp: mcpTools("mcp__abumi__"),
	}
}

func codex(model string) agent {
	return agent{
		program: "codex",
		args:    []string{"exec", "-m", model, "-s", "workspace-write", "--dangerously-bypass-hook-trust", prompt},
		env:     []string{"MOCK_KEY=dummy"},
		home: map[string]string{".codex/config.toml": `model_provider = "mock"
[model_providers.mock]
name = "mock"
base_url = "$URL/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
[projects."$ROOT"]
trust_level = "trusted"
`},
		write: func(path, content string) turn { return turn{tool: "apply_patch", freeform: patch(path, content)} },
		shell: func(command string) turn { return turn{tool: "exec_command", args: object{"cmd": command}} },
		mcp:   func(tool string, args object) turn { return turn{namespace: "mcp__abumi", tool: tool, args: args} },
	}
}

// codexInCodeMode has a model that calls the tools from JavaScript.
func codexInCodeMode() agent {
	call := func(tool string, input any) turn {
		return turn{tool: "exec", freeform: fmt.Sprintf("text(await tools.%s(%s))", tool, encode(input))}
	}
	a := codex("gpt-6.2-sol")
	a.write = func(path, content string) turn { return call("apply_patch", patch(path, content)) }
	a.shell = func(command string) turn { return call("exec_command", object{"cmd": command}) }
	a.mcp = func(tool string, args object) turn { return call("mcp__abumi__"+tool, args) }
	return a
}

func geminiCLI() agent {
	return agent{
		program: "gemini",
		args:    []string{"-p", prompt, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"},
		env:     []string{"GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_API_KEY=dummy", "GEMINI_CLI_TRUST_WORKSPACE=true"},
		home: map[string]string{
			".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`,
		},
		write: writeTool("write_file", "file_path", "content"), shell: shellTool("run_shell_command"), mcp: mcpTools("mcp_abumi_"),
	}
}

func copilot() agent {
	return agent{
		program: "copilot",
		args:    []string{"-p", prompt, "--allow-all-tools"},
		env: []string{
			"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=$URL/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=mock", "COPILOT_ALLOW_ALL=true",
		},
		write: writeTool("create", "path", "file_text"), shell: shellTool("bash"), mcp: mcpTools("abumi-"),
	}
}

func opencode() agent {
	return agent{
		program: "opencode",
		args:    []string{"run", prompt},
		env: []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
		},
		home: map[string]string{".config/opencode/opencode.json": `{"model": "mock/m", "provider": {"mock": {
			"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$URL/v1", "apiKey": "dummy"}, "models": {"m": {}}}}}`},
		write: writeTool("write", "filePath", "content"), shell: shellTool("bash"), mcp: mcpTools("abumi_"),
		endsWhenIdle: true,
	}
}
