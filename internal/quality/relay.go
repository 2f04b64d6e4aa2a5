package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/ollama/ollama/api"
)

// relay stands between a binary and Ollama. It keeps each answer on the disk,
// so that no question is asked twice, and notes what passed.
type relay struct {
	ollama *url.URL
	dir    string

	mu    sync.Mutex // One question at a time.
	calls []call
}

// call is one question and how its answer ended.
type call struct {
	prompt string
	cut    bool
}

func (r *relay) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var answer []byte
	question, err := io.ReadAll(req.Body)
	if err == nil && req.URL.Path == "/api/chat" {
		answer, err = r.chat(req, question)
	} else if err == nil {
		answer, err = r.forward(req, question)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = w.Write(answer) // A binary that has stopped waiting is run again.
}

func (r *relay) chat(req *http.Request, question []byte) ([]byte, error) {
	file := filepath.Join(r.dir, fmt.Sprintf("%x.jsonl", sha256.Sum256(question)))
	answer, err := os.ReadFile(file)
	if err != nil {
		if answer, err = r.forward(req, question); err != nil {
			return nil, err
		}
		if err := os.WriteFile(file, answer, 0o600); err != nil {
			return nil, err
		}
	}
	var asked api.ChatRequest
	if err := json.Unmarshal(question, &asked); err != nil {
		return nil, err
	}
	c := call{cut: bytes.Contains(answer, []byte(`"done_reason":"length"`))}
	for _, m := range asked.Messages {
		if m.Role == "user" && c.prompt == "" {
			c.prompt = m.Content
		}
	}
	r.calls = append(r.calls, c)
	return answer, nil
}

// forward waits for Ollama's answer, even if the binary does not.
func (r *relay) forward(req *http.Request, body []byte) ([]byte, error) {
	out, err := http.NewRequest(req.Method, r.ollama.JoinPath(req.URL.Path).String(), bytes.NewReader(body)) //nolint:noctx // See above.
	if err != nil {
		return nil, err
	}
	response, err := new(http.Transport).RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return answer, err
}

// take returns the calls since it was last called.
func (r *relay) take() (calls []call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls, r.calls = r.calls, nil
	return calls
}
