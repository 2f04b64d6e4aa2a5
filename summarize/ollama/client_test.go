package ollama_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"filemill/summarize/ollama"
	"filemill/summarize/ollamatest"
)

func connect(t *testing.T, host string, timeouts ollama.Timeouts) *ollama.Client {
	t.Helper()
	u, err := ollama.ParseHost(host)
	if err != nil {
		t.Fatal(err)
	}
	c := ollama.New(u, timeouts, 1)
	t.Cleanup(c.Close)
	return c
}

// quick returns timeouts with hardly a pause.
func quick() ollama.Timeouts {
	t := ollama.Patient()
	t.Pause, t.Busy = time.Millisecond, 100*time.Millisecond
	return t
}

func serve(t *testing.T, replies ...ollamatest.Reply) *ollamatest.Server {
	s := ollamatest.Start()
	t.Cleanup(s.Close)
	s.Answer(replies...)
	return s
}

func question(model string) ollama.Request {
	return ollama.Request{Model: model, System: "Be brief.", User: "Hello", Context: 4096, MaxOutput: 20, Temperature: 0.3}
}

func is[E error](err error) bool { _, ok := errors.AsType[E](err); return ok }

func TestRequestLeavesNothingToTheServersDefaults(t *testing.T) {
	s := serve(t)
	c := connect(t, s.URL, quick())
	large := question("Other")
	large.Context = 8192
	for _, r := range []ollama.Request{large, question("other:latest")} {
		if reply, err := c.Chat(t.Context(), r); err != nil || reply.TokensIn != 3 || reply.TokensOut != 3 {
			t.Fatalf("got %+v, %v", reply, err)
		}
	}
	call := s.Calls()[1]
	if *call.Truncate || *call.Shift || call.Think.Value != false {
		t.Errorf("got %+v", call)
	}
	for name, want := range map[string]float64{"num_ctx": 8192, "num_predict": 20, "temperature": 0.3, "seed": 7, "repeat_penalty": 1.1} {
		if call.Options[name] != want {
			t.Errorf("%s is %v, want %v", name, call.Options[name], want)
		}
	}
}

func TestAnswers(t *testing.T) {
	for _, c := range []struct {
		reply ollamatest.Reply
		want  string // "" for a failed call that may be tried again
	}{
		{ollamatest.Reply{Text: "<think>Hm.</think>Text"}, "Text"},
		{ollamatest.Reply{Text: "Hm.\n</think>\n\nText"}, "Text"},
		{ollamatest.Reply{Text: "Text", Thinking: "Hm."}, "Text"},
		{ollamatest.Reply{Text: "Text", Cut: true}, "Text"},
		{ollamatest.Reply{Text: "<think>Hm.</think>"}, ""},
		{ollamatest.Reply{Text: "<think>Hm, and", Cut: true}, ""},
		{ollamatest.Reply{Thinking: "Hm."}, ""},
		{ollamatest.Reply{Text: " ... "}, ""},
		{ollamatest.Reply{Text: "Half", Fault: ollamatest.Die}, ""},
		{ollamatest.Reply{Text: "Half", Fault: ollamatest.Stop}, ""},
		{ollamatest.Reply{Text: strings.Repeat("la ", 1000), Fault: ollamatest.Endless}, ""},
		{ollamatest.Reply{Fault: ollamatest.Nonsense}, ""},
		{ollamatest.Reply{Text: "too long", Status: 400}, ""},
		{ollamatest.Reply{Text: "bad option", Status: 500}, ""},
		{ollamatest.Reply{Text: `{"a": "Use <think> tags."}`}, `{"a": "Use <think> tags."}`},
	} {
		client := connect(t, serve(t, c.reply).URL, quick())
		got, err := client.Chat(t.Context(), question(ollamatest.Model))
		if got.Text != c.want || (err == nil) != (c.want != "") || got.Cut != c.reply.Cut || client.Ready(t.Context(), ollamatest.Model) != nil {
			t.Errorf("%.80v: got %+v, %v", c.reply, got, err)
		}
	}
}

func TestASilentServerCostsOneWait(t *testing.T) {
	for fault, timeouts := range map[ollamatest.Fault]ollama.Timeouts{
		ollamatest.Hang:  {List: time.Minute, First: 50 * time.Millisecond, Next: time.Hour},
		ollamatest.Stall: {List: time.Minute, First: time.Hour, Next: 50 * time.Millisecond},
	} {
		s := serve(t, ollamatest.Reply{Text: "Half", Fault: fault})
		c := connect(t, s.URL, timeouts)
		for range 3 {
			if got, err := c.Chat(t.Context(), question(ollamatest.Model)); got.Text != "" || !is[*ollama.UnavailableError](err) {
				t.Errorf("got %+v, %v", got, err)
			}
		}
		if n := len(s.Calls()); n > 1 {
			t.Errorf("%d calls", n)
		}
	}
}

func TestAModelThatKeepsFailingIsGivenUp(t *testing.T) {
	for reply, want := range map[ollamatest.Reply]int{
		{Status: 500}: 6, {Status: 400}: 20, {Status: 404}: 1, {Status: 401}: 1, {Thinking: "Hm.", Cut: true}: 6, {Text: "<think>Hm."}: 6,
	} {
		s := serve(t, reply)
		c := connect(t, s.URL, quick())
		for range 10 {
			_, _ = c.Chat(t.Context(), question(ollamatest.Model))
		}
		if n := len(s.Calls()); n != want {
			t.Errorf("%+v: %d calls, want %d", reply, n, want)
		}
	}
}

func TestABusyServerIsAskedTheSameAgain(t *testing.T) {
	busy := ollamatest.Reply{Status: 503}
	s := serve(t, busy, busy, ollamatest.Reply{Status: 429}, busy, ollamatest.Reply{Text: "Text"}, busy)
	c := connect(t, s.URL, quick())
	got, err := c.Chat(t.Context(), question(ollamatest.Model))
	if calls := s.Calls(); err != nil || got.Text != "Text" || got.Calls != 1 || len(calls) != 5 || calls[4].Prompt() != calls[0].Prompt() {
		t.Errorf("got %+v, %v after %v", got, err, calls)
	}
	if _, err = c.Chat(t.Context(), question(ollamatest.Model)); !is[*ollama.UnavailableError](c.Ready(t.Context(), ollamatest.Model)) || !strings.Contains(err.Error(), "stayed busy") {
		t.Errorf("got %v", err)
	}
}

func TestAPromptThatDoesNotFitGetsMoreRoom(t *testing.T) {
	s := serve(t, ollamatest.Reply{Status: 400, Text: "the input length exceeds the context length"}, ollamatest.Reply{Text: "Text"})
	got, err := connect(t, s.URL, quick()).Chat(t.Context(), question(ollamatest.Model))
	if err != nil || got.Calls != 2 || s.Calls()[1].Options["num_ctx"] != 8192.0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestARefusalIsNotTakenForNoServer(t *testing.T) {
	for status, want := range map[int]string{401: "refuses access (401 Unauthorized)", 403: "refuses access (403 Forbidden)", 503: "stayed busy"} {
		gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", status) }))
		if err := connect(t, gate.URL, quick()).Ready(t.Context(), ollamatest.Model); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		gate.Close()
	}
}

func TestAnOldServerGetsNoText(t *testing.T) {
	for version, refused := range map[string]bool{"0.5.13": true, "0.12.5": true, "0.12.6": false, "0.13.0-rc1": false, "1.0.0": false, "0.0.0": false} {
		s := serve(t)
		s.SetVersion(version)
		_, err := connect(t, s.URL, quick()).Chat(t.Context(), question(ollamatest.Model))
		if (len(s.Calls()) == 0) != refused || refused && !strings.Contains(err.Error(), "update it to 0.12.6") {
			t.Errorf("%s: got %v", version, err)
		}
	}
}

func TestTextIsNotSent(t *testing.T) {
	s := serve(t)
	c := connect(t, s.URL, quick())
	for _, model := range []string{"big:cloud", "big:120b-CLOUD", ollamatest.RemoteAlias, "library/Borrowed:latest"} {
		if _, err := c.Chat(t.Context(), question(model)); !is[*ollama.CloudError](err) {
			t.Errorf("%s: got %v", model, err)
		}
	}
	if _, err := c.Chat(t.Context(), question("llama3.2")); err == nil || !strings.Contains(err.Error(), "`ollama pull llama3.2`") {
		t.Errorf("got %v", err)
	}
	redirector := httptest.NewServer(http.RedirectHandler(s.URL+"/api/tags", http.StatusTemporaryRedirect))
	defer redirector.Close()
	for _, host := range []string{redirector.URL, ollamatest.ClosedPort(t)} {
		if _, err := connect(t, host, quick()).Chat(t.Context(), question(ollamatest.Model)); !is[*ollama.UnavailableError](err) {
			t.Errorf("got %v", err)
		}
	}
	if calls := s.Calls(); len(calls) != 0 {
		t.Errorf("got %v", calls)
	}
}

func TestAnInterruptIsNoFaultOfTheServers(t *testing.T) {
	c := connect(t, serve(t).URL, quick())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Chat(ctx, question(ollamatest.Model)); !errors.Is(err, context.Canceled) || c.Ready(t.Context(), ollamatest.Model) != nil {
		t.Errorf("got %v", err)
	}
}

func TestParseHost(t *testing.T) {
	for host, want := range map[string]string{
		"": "http://127.0.0.1:11434", ":8080": "http://127.0.0.1:8080", "0.0.0.0": "http://127.0.0.1:11434",
		"::": "http://[::1]:11434", "[::]:9": "http://[::1]:9", `"box"`: "http://box:11434",
		"http://box": "http://box:80", "https://box/ollama": "https://box:443/ollama",
		"box:port": "", "ftp://box": "", "ollama.com": "", "https://API.ollama.com./": "",
	} {
		if got, err := ollama.ParseHost(host); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: got %v, %v; want %q", host, got, err, want)
		}
	}
}

func TestRealServerRefusesToCutAPrompt(t *testing.T) {
	host, model := ollamatest.Real(t)
	r := question(model)
	r.User = strings.Repeat("one more word ", 3000)
	if reply, err := connect(t, host, quick()).Chat(t.Context(), r); err == nil || !strings.Contains(err.Error(), "400") {
		t.Errorf("got %+v, %v", reply, err)
	}
}
