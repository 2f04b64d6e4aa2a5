// Package ollamatest is a stand-in for Ollama on a loopback port, for tests.
package ollamatest

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ollama/ollama/api"
)

// The models that every Server lists.
const (
	Model       = "qwen3:4b-instruct"
	OtherModel  = "other"
	RemoteAlias = "borrowed" // stands for a cloud model
)

// Fault is a way for a call to go wrong.
type Fault uint8

// The faults.
const (
	None     Fault = iota
	Hang           // never answers
	Stall          // falls silent in mid-answer
	Die            // drops the connection in mid-answer
	Stop           // ends cleanly in mid-answer, without saying that it is done
	Nonsense       // answers with what is not JSON
	Endless        // never stops
	Pair           // answers only once another call is at work too, and with the last word of the text
)

// Reply is the answer to one call.
type Reply struct {
	Text     string // with Status, the error's message
	Thinking string
	Cut      bool // it ran into num_predict
	Status   int
	Fault    Fault
}

// Call is a chat request that the server got.
type Call struct {
	api.ChatRequest
}

// Prompt returns the call's messages as one text.
func (c Call) Prompt() string {
	var parts []string
	for _, m := range c.Messages {
		parts = append(parts, m.Content)
	}
	return strings.Join(parts, "\n")
}

// Server answers the nth call with "Model summary L.", where L is the nth letter,
// unless it is told otherwise. It ignores a schema.
type Server struct {
	URL string // for OLLAMA_HOST

	http    *httptest.Server
	closing chan struct{}
	down    atomic.Bool
	mu      sync.Mutex
	calls   []Call
	replies []Reply
	version string
	partner chan struct{}
}

// Start starts a server. Close it when done.
func Start() *Server {
	s := &Server{closing: make(chan struct{}), partner: make(chan struct{}), version: "0.24.0"}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/tags", list)
	routes.HandleFunc("GET /api/version", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		_ = json.NewEncoder(w).Encode(map[string]string{"version": s.version})
	})
	routes.HandleFunc("POST /api/chat", s.chat)
	s.http = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.down.Load() {
			panic(http.ErrAbortHandler)
		}
		routes.ServeHTTP(w, r)
	}))
	s.URL = s.http.URL
	return s
}

// GoDown drops every connection from now on. Unlike Close, it keeps the port from another test's server.
func (s *Server) GoDown() { s.down.Store(true) }

// Close stops the server. Its address then refuses connections.
func (s *Server) Close() {
	s.mu.Lock()
	select {
	case <-s.closing:
	default:
		close(s.closing)
	}
	s.mu.Unlock()
	s.http.Close()
}

// Answer sets the replies to the next calls. The last one repeats.
func (s *Server) Answer(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = replies
}

// SetVersion sets the version that the server says it is.
func (s *Server) SetVersion(version string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version = version
}

// Calls returns the chat requests so far.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func list(w http.ResponseWriter, _ *http.Request) {
	_ = json.NewEncoder(w).Encode(api.ListResponse{Models: []api.ListModelResponse{
		{Name: Model, Model: Model},
		{Name: OtherModel + ":latest", Model: OtherModel + ":latest"},
		{Name: RemoteAlias + ":latest", Model: RemoteAlias + ":latest", RemoteModel: "big", RemoteHost: "https://cloud.invalid"},
	}})
}

func (s *Server) next(call Call) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
	if len(s.replies) == 0 {
		return Reply{Text: fmt.Sprintf("Model summary %c.", 'A'+(len(s.calls)-1)%26)}
	}
	reply := s.replies[0]
	if len(s.replies) > 1 {
		s.replies = s.replies[1:]
	}
	return reply
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) {
	var call Call
	if err := json.NewDecoder(r.Body).Decode(&call.ChatRequest); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply, out := s.next(call), json.NewEncoder(w)
	if reply.Fault == Pair {
		select {
		case s.partner <- struct{}{}:
		case <-s.partner:
		case <-time.After(10 * time.Second):
			reply.Status = http.StatusNotFound
		}
		text := strings.Fields(strings.Split(call.Prompt(), `"""`)[1])
		reply.Text, reply.Fault = text[len(text)-1], None
	}
	words := api.ChatResponse{Message: api.Message{Role: "assistant", Content: reply.Text, Thinking: reply.Thinking}}
	switch {
	case reply.Status != 0:
		w.WriteHeader(reply.Status)
		_ = out.Encode(map[string]string{"error": reply.Text})
		return
	case reply.Fault == Nonsense:
		_, _ = fmt.Fprintln(w, "<html>It works!</html>")
		return
	case reply.Fault != Hang:
		for out.Encode(words) == nil && reply.Fault == Endless { //nolint:revive // The condition does the work.
		}
		w.(http.Flusher).Flush()
	}
	switch reply.Fault {
	case Hang, Stall:
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
	case Die:
		panic(http.ErrAbortHandler)
	case None:
		end := api.ChatResponse{Done: true, DoneReason: map[bool]string{false: "stop", true: "length"}[reply.Cut]}
		end.PromptEvalCount, end.EvalCount = len(strings.Fields(call.Prompt())), len(strings.Fields(reply.Text))
		_ = out.Encode(end)
	}
}

// ClosedPort returns a loopback address at which nothing listens.
func ClosedPort(t testing.TB) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return "http://" + l.Addr().String()
}

// Real returns the real server and model that .ci/ollama started, or skips the test.
func Real(t testing.TB) (host, model string) {
	t.Helper()
	host, model = os.Getenv("FILEMILL_TEST_OLLAMA"), os.Getenv("FILEMILL_TEST_MODEL")
	if host == "" || model == "" {
		t.Skip("needs a real Ollama: set FILEMILL_TEST_OLLAMA and FILEMILL_TEST_MODEL, as `source .ci/ollama` does")
	}
	return host, model
}
