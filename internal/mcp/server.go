// Package mcp serves an agent's calls as the tools of a Model Context Protocol server.
package mcp

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"filemill/internal/agent"
	"filemill/pipeline/preview"
	"filemill/pipeline/step"
	"filemill/rules/option"
)

// server takes one call at a time, so that none moves what another has just checked.
type server struct {
	agent *agent.Agent
	mu    sync.Mutex
}

// Serve answers on standard input and output until the client leaves or ctx ends.
func Serve(ctx context.Context, a *agent.Agent, actions step.Registry, version string) error {
	s := &server{agent: a}
	served := sdk.NewServer(&sdk.Implementation{Name: "filemill", Version: version},
		&sdk.ServerOptions{Instructions: instructions(a.Roots()), Capabilities: &sdk.ServerCapabilities{}})
	served.AddTool(processTool(actions, a.Roots()), s.handle(ctx, s.process))
	served.AddTool(applyTool(), s.handle(ctx, s.apply))
	served.AddTool(undoTool(), s.handle(ctx, s.undo))
	served.AddTool(listSkillsTool(), s.handle(ctx, s.listSkills))
	served.AddTool(useSkillTool(), s.handle(ctx, s.useSkill))
	return served.Run(ctx, &sdk.StdioTransport{})
}

// handle makes a tool's error an answer, which the model sees, not a protocol
// error, which it may not. The end of life, as on Ctrl-C, stops the call in hand.
func (s *server) handle(life context.Context, tool func(context.Context, []byte) (*sdk.CallToolResult, error)) sdk.ToolHandler {
	return func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(life, cancel)()
		result, err := tool(ctx, req.Params.Arguments)
		if err != nil {
			return answered(agent.Refusal(err))
		}
		return result, nil
	}
}

// answered is an error unless something came of the call.
func answered(a *agent.Answer) (*sdk.CallToolResult, error) {
	return resultOf(a, a.Refused || len(a.Errors) > 0 && len(a.Changes) == 0 && a.Output == "")
}

func resultOf[T any](object T, isError bool) (*sdk.CallToolResult, error) {
	var text strings.Builder
	err := preview.WriteJSON(&text, object, "")
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text.String()}},
		StructuredContent: json.RawMessage(text.String()), IsError: isError}, err
}

func (s *server) process(ctx context.Context, data []byte) (*sdk.CallToolResult, error) {
	return answered(s.agent.Process(ctx, data))
}

func (s *server) apply(ctx context.Context, data []byte) (*sdk.CallToolResult, error) {
	args, err := agent.Arguments(data, "plan")
	if err != nil {
		return nil, err
	}
	return answered(s.agent.Apply(ctx, args["plan"]))
}

func (s *server) undo(ctx context.Context, data []byte) (*sdk.CallToolResult, error) {
	args, err := agent.Arguments(data, "run", "dry_run")
	if err != nil {
		return nil, err
	}
	dryRun, given := args["dry_run"]
	return answered(s.agent.Undo(ctx, args["run"], given && !strings.EqualFold(dryRun, "false")))
}

type skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Trigger     string `json:"trigger,omitempty"`
	Body        string `json:"body,omitempty"`
}

func (s *server) listSkills(ctx context.Context, _ []byte) (*sdk.CallToolResult, error) {
	library, err := s.agent.Skills(ctx)
	if err != nil {
		return nil, err
	}
	usable, _ := library.List() // use_skill says what is wrong with a broken one.
	list := make([]skill, len(usable))
	for i, found := range usable {
		list[i] = skill{Name: found.Name, Description: found.Description, Trigger: found.Trigger}
	}
	return resultOf(map[string][]skill{"skills": list}, false)
}

func (s *server) useSkill(ctx context.Context, data []byte) (*sdk.CallToolResult, error) {
	args, err := agent.Arguments(data, "name")
	if err != nil {
		return nil, err
	}
	library, err := s.agent.Skills(ctx)
	if err != nil {
		return nil, err
	}
	found, err := library.Find(args["name"])
	if err != nil {
		return nil, &option.Error{Message: err.Error()}
	}
	return resultOf(skill{Name: found.Name, Description: found.Description, Body: found.Body}, false)
}
