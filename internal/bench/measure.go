package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// helperFlag starts this program as one of its own helpers.
const helperFlag = "-helper"

func helper(name string, args []string) error {
	switch name {
	case "measure":
		return measure(args[0], args[1], args[2:])
	case "list":
		return listAndPrint()
	case "stat":
		return listAndStat()
	case "rename":
		return statAndRename()
	}
	return fmt.Errorf("there is no helper %q", name)
}

type cost struct {
	Time  time.Duration
	Peak  int64  // bytes
	Fault string // how the tool failed, if it did
}

// launch has a fresh helper run the tool: a child's peak memory starts at its
// parent's, and this process has held whole inputs.
func (b *bench) launch(s *site, t tool) (cost, error) {
	argv := b.resolve(append(words("bench measure", b.timeout.String(), t.call), b.resolve(t.argv)...))
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = s.path("in"), append(s.env(), "PATH="+os.Getenv("PATH"), "LANG=C.UTF-8")
	var c cost
	answer, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return c, fmt.Errorf("%s", bytes.TrimSpace(bytes.TrimPrefix(exit.Stderr, []byte("bench:"))))
	} else if err != nil {
		return c, err
	}
	if err := json.Unmarshal(answer, &c); err != nil || t.refuses == (c.Fault != "") {
		return c, err
	}
	said, _ := os.ReadFile(s.path("err"))
	return c, fmt.Errorf("%s: %.400s", cmp.Or(c.Fault, "it did not refuse"), bytes.TrimSpace(said))
}

// meter adds up the cost of the commands that it runs.
type meter struct {
	ctx         context.Context
	out, errors *os.File
	peak        int64
}

// measure runs argv with its output in ../out, and prints its cost.
func measure(timeout, call string, argv []string) error {
	patience, err := time.ParseDuration(timeout)
	out, outErr := os.Create("../out")
	said, saidErr := os.Create("../err")
	if err := errors.Join(err, outErr, saidErr); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	m, start := &meter{ctx: ctx, out: out, errors: said}, time.Now()
	switch {
	case call == "":
		err = m.run(m.command(argv...))
	case argv[1] == "call":
		err = m.callAndApply(argv[0], call)
	default:
		err = m.serve(argv, call)
	}
	c := cost{Time: time.Since(start), Peak: m.peak}
	if ctx.Err() != nil {
		return fmt.Errorf("not done after %s", timeout)
	} else if err != nil {
		c.Fault = err.Error()
	}
	return json.NewEncoder(os.Stdout).Encode(c)
}

func (m *meter) command(argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.ctx, argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = m.out, m.errors
	return cmd
}

func (m *meter) run(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	return m.wait(cmd)
}

func (m *meter) wait(cmd *exec.Cmd) error {
	err := cmd.Wait()
	m.peak = max(m.peak, peakMemory(cmd.ProcessState))
	return err
}

// answer is what is needed of the answer to an agent's call.
type answer struct {
	Plan   string
	Errors []struct{ Message string }
}

func (a *answer) err() error {
	if len(a.Errors) > 0 {
		return errors.New(a.Errors[0].Message)
	}
	return nil
}

func (m *meter) callAndApply(bin, call string) error {
	var text bytes.Buffer
	cmd := m.command(bin, "call")
	cmd.Stdin, cmd.Stdout = strings.NewReader(call), &text
	var a answer
	if err := errors.Join(m.run(cmd), json.Unmarshal(text.Bytes(), &a), a.err()); err != nil || a.Plan == "" {
		return err
	}
	return m.run(m.command(bin, "apply", a.Plan, "--yes"))
}

// serve starts the MCP server, has it plan and apply the call, and leaves.
func (m *meter) serve(argv []string, call string) error {
	cmd := m.command(argv...)
	cmd.Stdout = nil
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	replies, id := json.NewDecoder(out), 0
	ask := func(method, params string) (answer, error) {
		id++
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
		var reply struct {
			Result struct{ StructuredContent answer }
			Error  struct{ Message string }
		}
		if err := replies.Decode(&reply); err != nil || reply.Error.Message != "" {
			return answer{}, errors.Join(err, errors.New(method+": "+reply.Error.Message))
		}
		return reply.Result.StructuredContent, reply.Result.StructuredContent.err()
	}
	a, err := ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	if err == nil {
		fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		a, err = ask("tools/call", `{"name":"process","arguments":`+call+`}`)
	}
	if err == nil && a.Plan != "" {
		_, err = ask("tools/call", fmt.Sprintf(`{"name":"apply","arguments":{"plan":%q}}`, a.Plan))
	}
	return errors.Join(err, in.Close(), m.wait(cmd))
}
