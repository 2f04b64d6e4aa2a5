package summarize

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"filemill/summarize/ollama"
	"filemill/summarize/ollamatest"
)

// documents returns the first 15,000 characters of three manuals that come with Go.
func documents(b *testing.B) (texts []string) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	for _, name := range []string{"doc/godebug.md", "src/runtime/HACKING.md", "src/cmd/compile/abi-internal.md"} {
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), name))
		text := []rune(string(data))
		if err != nil || len(text) < 15_000 {
			b.Skipf("needs Go's own %s, of 15,000 characters or more: %v", name, err)
		}
		texts = append(texts, string(text[:15_000]))
	}
	return texts
}

// BenchmarkCost sets a default summary against the same prompt around the whole
// text with no cap on the answer, on a real server. Run it with -benchtime 1x:
// the server remembers the prompts that it has read.
func BenchmarkCost(b *testing.B) {
	host, model := ollamatest.Real(b)
	o, texts, dir := Defaults(), documents(b), b.TempDir()
	o.Model, o.MustModel = model, true

	whole, wholeTime := sendWhole(b, host, texts, o)

	first, second := newRun(b, host, dir), newRun(b, host, dir)
	load(b, first.Model, model, request(b, texts[0], o).contextSize())
	var times [2]time.Duration
	for i, r := range []*run{first, second} {
		start := time.Now()
		for _, text := range texts {
			r.of(b, request(b, text, o))
		}
		times[i] = time.Since(start)
	}
	if second.Stats.Calls != 0 {
		b.Errorf("the second run made %d calls", second.Stats.Calls)
	}
	b.Logf("%s, %d documents", model, len(texts))
	b.Logf("whole text: %d tokens in, %d out, %v", whole.TokensIn, whole.TokensOut, wholeTime.Round(time.Millisecond))
	b.Logf("filemill:   %d tokens in, %d out, %v", first.Stats.TokensIn, first.Stats.TokensOut, times[0].Round(time.Millisecond))
	b.Logf("second run: %d calls, %v", second.Stats.Calls, times[1].Round(time.Millisecond))
	b.ReportMetric(float64(first.Stats.TokensIn)/float64(whole.TokensIn), "share-of-tokens")
	b.ReportMetric(float64(wholeTime)/float64(times[0]), "times-faster")
	b.ReportMetric(0, "ns/op")
}

func sendWhole(b *testing.B, host string, texts []string, o Options) (total ollama.Reply, took time.Duration) {
	const context = 8192
	u, err := ollama.ParseHost(host)
	if err != nil {
		b.Fatal(err)
	}
	client := ollama.New(u, ollama.Timeouts{List: time.Minute, First: time.Hour, Next: time.Hour}, 1)
	defer client.Close()
	load(b, client, o.Model, context)
	for _, text := range texts {
		p := request(b, text, o).prompt(text)
		schema, _ := p.shape.schema()
		start := time.Now()
		reply, err := client.Chat(b.Context(), ollama.Request{
			Model: o.Model, System: p.System, User: p.User, Format: schema, Context: context, MaxOutput: -1, Temperature: o.Temperature,
		})
		if took += time.Since(start); err != nil {
			b.Fatal(err)
		}
		total.TokensIn, total.TokensOut = total.TokensIn+reply.TokensIn, total.TokensOut+reply.TokensOut
	}
	return total, took
}

// load has the server load the model, which neither side is timed for.
func load(b *testing.B, m Model, model string, context int) {
	if _, err := m.Chat(b.Context(), ollama.Request{Model: model, User: "Say hello.", Context: context, MaxOutput: 8}); err != nil {
		b.Fatal(err)
	}
}
