package mcp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestOfficialPythonClient lists the tools, previews, applies and undoes against the built binary.
func TestOfficialPythonClient(t *testing.T) {
	python := os.Getenv("FILEMILL_TEST_PYTHON")
	if python == "" {
		t.Skip("FILEMILL_TEST_PYTHON does not name a Python that has the package mcp")
	}
	home := t.TempDir()
	binary := filepath.Join(home, "filemill.exe") // Only Windows minds the ending.
	if out, err := exec.Command("go", "build", "-o", binary, "filemill").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	client := exec.CommandContext(t.Context(), python, filepath.Join("testdata", "client.py"), binary, t.TempDir())
	client.Env = append(os.Environ(), "HOME="+home, "XDG_STATE_HOME="+home+"/state", "XDG_CACHE_HOME="+home+"/cache",
		"XDG_CONFIG_HOME="+home+"/config", "XDG_DATA_HOME="+home+"/data", "OLLAMA_HOST=127.0.0.1:1")
	if out, err := client.CombinedOutput(); err != nil || !strings.Contains(string(out), "all done") {
		t.Fatalf("%v\n%s", err, out)
	}
}
