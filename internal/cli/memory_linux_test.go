package cli_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"
)

// tableRows makes a table of about 80 MB, which could not be held in the memory allowed.
const tableRows = 800_000

func writeLargeTable(t *testing.T, path string) {
	t.Helper()
	f, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	w := bufio.NewWriter(f)
	fmt.Fprintln(w, "id,amount,note")
	for i := range tableRows {
		fmt.Fprintf(w, "%d,%d,%s\n", i, i*7919%100003, "a note that is long enough to give each row of this table about a hundred bytes")
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
}

type lineCounter int

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

func TestLargeTablesFitInMemory(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if testing.Short() || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("measures memory, so it needs neither -short nor -race")
	}
	dir := t.TempDir()
	writeLargeTable(t, filepath.Join(dir, "in.csv"))
	run := func(stdout io.Writer, args ...string) {
		t.Helper()
		cmd := exec.Command("filemill", append([]string{"format", "in.csv"}, args...)...)
		cmd.Dir, cmd.Stdout, cmd.Env = dir, stdout, []string{"HOME=" + filepath.Join(dir, "home"), "GOMAXPROCS=2"}
		if err := cmd.Run(); err != nil {
			t.Fatalf("%v: %v", args, err)
		}
		if mb := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; mb >= 64 {
			t.Errorf("%v took %d MB", args, mb)
		}
	}
	for _, args := range [][]string{{"--as", "jsonl"}, {"--as", "jsonl", "--sort", "-amount"}} {
		var lines lineCounter
		if run(&lines, args...); lines != tableRows {
			t.Errorf("%v wrote %d lines", args, lines)
		}
	}

	ledger := filepath.Join(dir, "ledger.csv")
	run(nil, "--to", ledger, "--mode", "append", "--limit", fmt.Sprint(tableRows-10), "-yq")
	old := time.Now().Add(-time.Hour)
	if err := os.Chtimes(ledger, old, old); err != nil {
		t.Fatal(err)
	}
	run(nil, "--to", ledger, "--mode", "append", "-yq")
	f, err := os.Open(ledger)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var lines lineCounter
	if _, err := io.Copy(&lines, f); err != nil || lines != tableRows+1 {
		t.Errorf("the ledger has %d lines (%v)", lines, err)
	}
}
