// Package mcp serves an agent's calls as the tools of a Model Context Protocol server.
package mcp

import (
	"context"
	"encoding/json"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"filemill/internal/agent"
	"filemill/pipeline/preview"
	"filemill/pipeline/step"
)

// Serve answers on standard input and output until the client leaves or ctx ends.
func Serve(ctx context.Context, a *agent.Agent, actions step.Registry, version string) error {
	return newServer(ctx, a, actions, version).Run(ctx, &sdk.StdioTransport{})
}

// newServer works on each call as it comes. When life ends, as on Ctrl-C, the calls at work are cancelled.
func newServer(life context.Context, a *agent.Agent, actions step.Registry, version string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "filemill", Version: version},
		&sdk.ServerOptions{Instructions: instructions(a.Roots()), Capabilities: &sdk.ServerCapabilities{}})
	server.AddTool(processTool(actions, a.Roots()), handle(life, a, process))
	server.AddTool(applyTool(), handle(life, a, apply))
	server.AddTool(undoTool(), handle(life, a, undo))
	server.AddTool(listSkillsTool(), handle(life, a, listSkills))
	server.AddTool(useSkillTool(), handle(life, a, useSkill))
	return server
}

// handle makes a tool's error an answer, which the model sees, not a protocol error, which it may not.
func handle(life context.Context, a *agent.Agent, tool func(context.Context, *agent.Agent, []byte) (*sdk.CallToolResult, error)) sdk.ToolHandler {
	return func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(life, cancel)()
		p := &progress{label: req.Params.Name}
		defer p.report(ctx, req)()
		result, err := tool(ctx, a.WithProgress(p), req.Params.Arguments)
		if err != nil {
			return answered(agent.Refusal(err))
		}
		return result, nil
	}
}

// answered marks the result as an error if the call was refused, or gave errors and nothing else.
func answered(a *agent.Answer) (*sdk.CallToolResult, error) {
	return resultOf(a, a.Refused || len(a.Errors) > 0 && a.Stats.Changes == 0 && a.Output == "")
}

func resultOf[T any](object T, isError bool) (*sdk.CallToolResult, error) {
	var text strings.Builder
	err := preview.WriteJSON(&text, object, "")
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text.String()}},
		StructuredContent: json.RawMessage(text.String()), IsError: isError}, err
}

func process(ctx context.Context, a *agent.Agent, data []byte) (*sdk.CallToolResult, error) {
	return answered(a.Process(ctx, data))
}

func apply(ctx context.Context, a *agent.Agent, data []byte) (*sdk.CallToolResult, error) {
	args, err := agent.Arguments(data, "plan")
	if err != nil {
		return nil, err
	}
	return answered(a.Apply(ctx, args["plan"]))
}

func undo(ctx context.Context, a *agent.Agent, data []byte) (*sdk.CallToolResult, error) {
	args, err := agent.Arguments(data, "run", "dry_run")
	if err != nil {
		return nil, err
	}
	dryRun, given := args["dry_run"]
	return answered(a.Undo(ctx, args["run"], given && !strings.EqualFold(dryRun, "false")))
}

func listSkills(ctx context.Context, a *agent.Agent, _ []byte) (*sdk.CallToolResult, error) {
	list, err := a.Skills(ctx)
	if err != nil {
		return nil, err
	}
	return resultOf(list, false)
}

func useSkill(ctx context.Context, a *agent.Agent, data []byte) (*sdk.CallToolResult, error) {
	args, err := agent.Arguments(data, "name")
	if err != nil {
		return nil, err
	}
	skill, err := a.Skill(ctx, args["name"])
	if err != nil {
		return nil, err
	}
	return resultOf(skill, false)
}
