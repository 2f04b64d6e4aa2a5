// Command quality measures the summaries that filemill binaries get from a real
// model, on the Ollama in OLLAMA_HOST:
//
//	go run ./internal/quality -qmsum val.jsonl -log Apache_2k.log OLD NEW
//
// Every answer is kept in the -work folder, beside each summary as it was
// printed, so a run that is stopped goes on where it was.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"filemill/summarize"
	"filemill/summarize/ollama"
)

// bench is what the runs of one measurement share.
type bench struct {
	model, work string
	relay       *relay
	host        string // the relay's
}

// result is what a binary made of a sample.
type result struct {
	sample
	summary string
	calls   []call
	byRules string // what the same binary says with no model
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "quality:", err)
		os.Exit(1)
	}
}

func run() error {
	var b bench
	var logs []string
	qmsum := flag.String("qmsum", "", "a `file` of QMSum's meetings, one to a line")
	only := flag.String("only", "", "summarize just the files whose names match this `regex`")
	flag.StringVar(&b.model, "model", "granite3.3:2b", "the model; none measures only the choice of text")
	flag.StringVar(&b.work, "work", filepath.Join(os.TempDir(), "filemill-quality"), "the `folder` that keeps answers and summaries")
	flag.Func("log", "one more log `file` to summarize; may be repeated", func(path string) error { logs = append(logs, path); return nil })
	if flag.Parse(); *qmsum == "" || flag.NArg() == 0 {
		return errors.New("give -qmsum FILE, and then the binaries to compare, the newest last")
	}
	meetings, errMeetings := readMeetings(*qmsum)
	files, errFiles := otherFiles(logs)
	wanted, errOnly := regexp.Compile(*only)
	server, errHost := ollama.ParseHost(os.Getenv("OLLAMA_HOST"))
	b.relay = &relay{ollama: server, dir: filepath.Join(b.work, "answers")}
	if err := errors.Join(errMeetings, errFiles, errOnly, errHost, os.MkdirAll(b.relay.dir, 0o700)); err != nil {
		return err
	}
	front := httptest.NewServer(b.relay)
	defer front.Close()
	b.host = front.URL

	if err := b.reportChoice(flag.Args(), meetings); err != nil || b.model == summarize.NoModel {
		return err
	}
	unwanted := func(s sample) bool { return !wanted.MatchString(s.name) }
	if _, held := split(meetings); *only == "" {
		meetings = held[:min(len(held), summarizedMeetings)]
	}
	return b.reportSummaries(flag.Args(), slices.DeleteFunc(meetings, unwanted), slices.DeleteFunc(files, unwanted))
}

const summarizedMeetings = 10

// split sets every third meeting aside. Nothing is tuned on those.
func split(meetings []sample) (tuning, held []sample) {
	for i, m := range meetings {
		if i%3 == 0 {
			held = append(held, m)
		} else {
			tuning = append(tuning, m)
		}
	}
	return tuning, held
}

// summarize runs the binary on a sample, and keeps the summary under the arm's name.
func (b *bench) summarize(binary, arm string, s sample) (r result, err error) {
	const tries = 3 // A slow answer outlasts the binary's patience, and is on the disk for the next try.
	r.sample = s
	if r.byRules, err = b.filemill(binary, s, "--model", summarize.NoModel); err != nil {
		return r, err
	}
	for range tries {
		r.summary, err = b.filemill(binary, s, "--model", b.model, "--fallback", "fail", "--quiet")
		if r.calls = b.relay.take(); err == nil {
			fmt.Fprintf(os.Stderr, "%s: %s\n", arm, s.name)
			dir := filepath.Join(b.work, "summaries", arm)
			return r, errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, s.name+".md"), []byte(r.summary), 0o600))
		}
	}
	return r, err
}

// filemill returns what `summarize` prints for a sample, with no config and an empty cache.
func (b *bench) filemill(binary string, s sample, flags ...string) (string, error) {
	home, err := os.MkdirTemp("", "quality")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	file := filepath.Join(home, s.name)
	if err := os.WriteFile(file, s.data, 0o600); err != nil {
		return "", err
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(context.Background(), binary, append([]string{"summarize", file, "--skill", s.skill}, flags...)...)
	cmd.Env, cmd.Stderr = []string{"HOME=" + home, "OLLAMA_HOST=" + b.host, "TZ=UTC"}, &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s on %s: %w: %s", binary, s.name, err, &complaint)
	}
	return string(out), nil
}
