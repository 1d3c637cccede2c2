package agent

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"abumi/internal/adapter/llm"
	"abumi/internal/adapter/mcptools"
	"abumi/internal/base/diag"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/core/policy"
	"abumi/internal/domain/oversight/settings"
	"abumi/internal/domain/project"
)

// toolServer is an MCP server that one turn is connected to.
type toolServer struct {
	*mcptools.Client
	tools []mcptools.Tool
}

// serverTools connects to the servers whose tools the agent lists.
func (s *sitting) serverTools(ctx context.Context) ([]tool, error) {
	var tools []tool
	servers := map[string]*toolServer{}
	for _, listed := range s.Agent.Tools {
		name := s.Team.Contract(listed.Text).Server.Text
		if name == "" {
			continue
		}
		if servers[name] == nil {
			server, err := s.connect(ctx, name)
			if err != nil {
				return nil, err
			}
			servers[name] = server
		}
		t, err := s.serverTool(name, servers[name], listed.Text)
		if err != nil {
			return nil, err
		}
		tools = append(tools, t)
	}
	return tools, nil
}

func serverNamed(p *project.Project, name string) (settings.Endpoint, error) {
	all, err := loadSettings(p)
	if err != nil {
		return settings.Endpoint{}, err
	}
	if endpoint := all.ToolServers.Find(name); endpoint != nil {
		return *endpoint, nil
	}
	return settings.Endpoint{}, fault.NotFound.Errorf("no tool server is called %q: add it under toolServers in settings.yaml", name)
}

func (s *sitting) connect(ctx context.Context, name string) (*toolServer, error) {
	endpoint, err := serverNamed(s.Project, name)
	if err != nil {
		return nil, err
	}
	env, err := s.environment(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, usualSeconds*time.Second)
	defer cancel()
	address := mcptools.Address{Name: name, Command: endpoint.Command, Env: env, Dir: s.Project.Root, URL: endpoint.URL}
	if endpoint.KeyEnv != "" {
		address.Key = s.Project.Getenv(endpoint.KeyEnv)
	}
	client, err := mcptools.Connect(ctx, address)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, client.Close)
	tools, err := client.Tools(ctx)
	return &toolServer{client, tools}, err
}

func (s *sitting) serverTool(serverName string, server *toolServer, name string) (tool, error) {
	i := slices.IndexFunc(server.tools, func(t mcptools.Tool) bool { return t.Name == name })
	if i < 0 {
		var names []string
		for _, t := range server.tools {
			names = append(names, t.Name)
		}
		return tool{}, fault.NotFound.Errorf("the tool server %s has no tool %q: %s", serverName, name, text.Line(diag.Suggest(name, names)))
	}
	offered := llm.Tool{Name: name, Description: text.Clip(server.tools[i].Summary, 2000), Parameters: server.tools[i].Input}
	return tool{offered, func(ctx context.Context, arguments json.RawMessage) (output, error) {
		arguments, err := s.sendable(ctx, serverName, name, arguments)
		if err != nil {
			return output{}, err
		}
		ctx, cancel := context.WithTimeout(ctx, mostSeconds*time.Second)
		defer cancel()
		var result mcptools.Result
		if err := s.unattended(ctx, func() (err error) { result, err = server.Call(ctx, name, arguments); return err }); err != nil {
			return output{}, err
		}
		if result.Failed {
			return output{said: "The tool failed.", data: result.Text, failed: true}, nil
		}
		return output{said: "The tool answered.", data: result.Text}, nil
	}}, nil
}

// sendable returns a call's arguments as they may reach a server.
func (s *sitting) sendable(ctx context.Context, server, tool string, arguments json.RawMessage) (json.RawMessage, error) {
	if s.veil.mask(string(arguments)) != string(arguments) {
		return nil, fault.Denied.Errorf("the arguments hold context that must not reach this tool")
	}
	if err := s.permit(ctx, policy.Action{Tool: tool}); err != nil {
		return nil, err
	}
	err := s.post.PassValue(ctx, policy.Action{Checkpoint: policy.Egress, Tool: tool, Endpoint: "toolServers:" + server, Reads: s.sources}, &arguments)
	return arguments, err
}
