package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"filemill/internal/agent"
	"filemill/internal/app"
	"filemill/pipeline/actions"
	"filemill/summarize/ollamatest"
)

// client is connected, in memory, to a server with one root and a private home.
type client struct {
	*testing.T
	session  *sdk.ClientSession
	root     string
	ollama   *ollamatest.Server
	progress chan *sdk.ProgressNotificationParams
	ended    chan string // the tools whose calls the server has finished
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T) *client {
	c := &client{T: t, root: t.TempDir(), ollama: ollamatest.Start(), progress: make(chan *sdk.ProgressNotificationParams, 100), ended: make(chan string, 100)}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("OLLAMA_HOST", c.ollama.URL)
	for _, kind := range []string{"STATE", "CACHE", "DATA", "CONFIG"} {
		t.Setenv("XDG_"+kind+"_HOME", filepath.Join(home, kind))
	}
	a, err := agent.New("", []string{c.root})
	must(t, err)
	server := newServer(t.Context(), a, actions.All(), "test")
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if call, ok := req.(*sdk.CallToolRequest); ok && call.Params.GetProgressToken() != nil {
				defer func() { c.ended <- call.Params.Name }()
			}
			return next(ctx, method, req)
		}
	})
	near, far := sdk.NewInMemoryTransports()
	served, err := server.Connect(t.Context(), far, nil)
	must(t, err)
	c.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *sdk.ProgressNotificationClientRequest) { c.progress <- req.Params },
	}).Connect(t.Context(), near, nil)
	must(t, err)
	t.Cleanup(func() {
		_, _ = c.session.Close(), served.Wait()
		c.ollama.Close()
	})
	return c
}

// write makes a file that is too old for apply to watch.
func (c *client) write(name, text string) {
	path, old := filepath.Join(c.root, name), time.Now().Add(-time.Hour)
	must(c.T, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666), os.Chtimes(path, old, old)))
}

func (c *client) has(name string) bool {
	_, err := os.Stat(filepath.Join(c.root, name))
	return err == nil
}

// reply has the keys of every tool's answer.
type reply struct {
	agent.Answer
	Skills  []agent.SkillEntry
	Body    string
	isError bool
}

func (c *client) call(tool, format string, args ...any) (r reply) {
	c.Helper()
	ctx, cancel := context.WithTimeout(c.Context(), patience)
	defer cancel()
	result, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))})
	must(c.T, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if len(text) >= 12_000 {
		c.Errorf("%s answered with %d bytes", tool, len(text))
	}
	must(c.T, json.Unmarshal([]byte(text), &r))
	r.isError = result.IsError
	return r
}

// start begins a call that asks for progress, and does not wait for its answer.
func (c *client) start(tool, format string, args ...any) context.CancelFunc {
	ctx, cancel := context.WithCancel(c.Context())
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))}
	params.SetProgressToken("slow")
	go func() { _, _ = c.session.CallTool(ctx, params) }()
	return cancel
}

// patience ends a test that would otherwise hang.
const patience = time.Minute

func next[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return value
}

// hear waits for progress that has this message.
func (c *client) hear(message string) *sdk.ProgressNotificationParams {
	c.Helper()
	for range patience / beat {
		if p := next(c.T, c.progress); p.Message == message {
			return p
		}
	}
	c.Fatalf("no progress said %q", message)
	return nil
}

const moveA = `{"action": "rename", "target": "a.txt", "options": {"pattern": "b"}}`

func TestPreviewApplyAndUndo(t *testing.T) {
	c := connect(t)
	tools, err := c.session.ListTools(t.Context(), nil)
	must(t, err)
	var marks []string
	for _, tool := range tools.Tools {
		marks = append(marks, fmt.Sprint(tool.Name, " ", tool.Annotations.ReadOnlyHint, *tool.Annotations.DestructiveHint))
	}
	if got := strings.Join(marks, ", "); got != "apply false true, list_skills true false, process true false, undo false true, use_skill true false" {
		t.Errorf("the tools are %s", got)
	}
	c.write("a.txt", "alpha\n")
	previewed := c.call("process", moveA)
	if previewed.isError || !strings.Contains(previewed.Preview, "a.txt -> b.txt") || !c.has("a.txt") {
		t.Fatalf("process gave %+v", previewed)
	}
	applied := c.call("apply", `{"plan": %q}`, previewed.Plan)
	if dry := c.call("undo", `{"dry_run": true}`); !applied.Applied || dry.Undoes != applied.Run || !c.has("b.txt") {
		t.Fatalf("apply gave %+v, and a dry undo %+v", applied, dry)
	}
	if undone := c.call("undo", `{"run": %q}`, applied.Run); !undone.Applied || !c.has("a.txt") || c.has("b.txt") {
		t.Errorf("undo gave %+v", undone)
	}
}

func TestMistakesAreAnswers(t *testing.T) {
	c := connect(t)
	for _, m := range []struct{ tool, arguments, code string }{
		{"process", `{"action": "trash", "target": ".."}`, "outside_roots"},
		{"apply", `{}`, "usage"},
		{"undo", `{"` + strings.Repeat("x", 20_000) + `": 1}`, "usage"},
		{"use_skill", `{"name": "none"}`, "usage"},
	} {
		if r := c.call(m.tool, "%s", m.arguments); !r.isError || r.Errors[0].Code != m.code {
			t.Errorf("%s gave %+v, want %s", m.tool, r.Errors, m.code)
		}
	}
}

func TestSkillsAreCutLikeAnyAnswer(t *testing.T) {
	c := connect(t)
	builtIn := len(c.call("list_skills", `{}`).Skills)
	const own = 30
	body := strings.Repeat("写周报。", 1500)
	for i := range own {
		c.write(fmt.Sprintf("skills/s%d.md", i), fmt.Sprintf("---\nname: s%d\ndescription: %s\n---\n%s", i, strings.Repeat("周", 300), body))
	}
	if list := c.call("list_skills", `{}`); builtIn == 0 || len(list.Skills)+list.Omitted["skills"] != builtIn+own || list.More["skills"] == "" {
		t.Errorf("%d skills are listed, with %+v", len(list.Skills), list.Cuts)
	}
	skill := c.call("use_skill", `{"name": "s0"}`)
	if rest := c.call("process", `{"action": "more", "target": %q}`, skill.More["body"]); strings.TrimSpace(skill.Body+rest.Output) != body {
		t.Errorf("the body came as %d and %d bytes", len(skill.Body), len(rest.Output))
	}
}

func TestASlowCallReportsBlocksNothingAndCanBeCancelled(t *testing.T) {
	c := connect(t)
	c.write("a.txt", "alpha\n")
	c.write("long.txt", strings.Repeat("The meeting was about the budget, and it went on for hours. ", 40))
	c.ollama.Answer(ollamatest.Reply{Fault: ollamatest.Hang})
	cancel := c.start("process", `{"action": "summarize", "target": "long.txt"}`)
	first := c.hear("summarize: 0 of 1")

	applied := c.call("apply", `{"plan": %q}`, c.call("process", moveA).Plan)
	if !applied.Applied || !c.call("undo", `{}`).Applied || len(c.call("list_skills", `{}`).Skills) == 0 {
		t.Errorf("the other tools did not work meanwhile: %+v", applied)
	}
	if second := next(t, c.progress); second.Progress <= first.Progress || second.ProgressToken != "slow" || len(c.ended) > 0 {
		t.Errorf("after %+v came %+v", first, second)
	}
	cancel()
	next(t, c.ended)
}

func TestAnApplyThatWaitsSaysSoAndCanBeCancelled(t *testing.T) {
	c := connect(t)
	c.write("a.txt", "alpha\n")
	other, err := app.Open("")
	must(t, err)
	run, err := other.State.Lock(t.Context(), nil)
	must(t, err)
	plan := c.call("process", moveA).Plan
	cancel := c.start("apply", `{"plan": %q}`, plan)
	c.hear("waiting for another run")
	if c.call("process", moveA).Plan == "" {
		t.Error("there was no preview meanwhile")
	}
	cancel()
	next(t, c.ended)
	must(t, run.Close())
	if !c.has("a.txt") || !c.call("apply", `{"plan": %q}`, plan).Applied {
		t.Error("the plan was used up")
	}
}
