package summarize

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"filemill/cache"
	"filemill/rules/cost"
	"filemill/skills"
	"filemill/summarize/excerpt"
	"filemill/summarize/figures"
	"filemill/summarize/ollama"
	"filemill/summarize/ollamatest"
)

// run is one run's Summarizer, and the codes of its warnings.
type run struct {
	Summarizer
	warnings []string
}

func newRun(t testing.TB, host, cacheDir string) *run {
	t.Helper()
	u, err := ollama.ParseHost(host)
	if err != nil {
		t.Fatal(err)
	}
	timeouts := ollama.Patient()
	timeouts.Pause = time.Millisecond
	client := ollama.New(u, timeouts, 1)
	t.Cleanup(client.Close)
	r := &run{Summarizer: Summarizer{Model: client, Cache: cache.Open(cacheDir, cache.Summaries()), Stats: &cost.Model{}}}
	r.Warn = func(code, _ string) { r.warnings = append(r.warnings, code) }
	return r
}

func (r *run) of(t testing.TB, request *Request) Summary {
	t.Helper()
	s, err := r.Summarize(t.Context(), request, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func request(t testing.TB, text string, o Options) *Request {
	t.Helper()
	e, err := excerpt.OfText(t.Context(), strings.NewReader(text), excerpt.Options{Budget: o.MaxInput, Whole: o.Whole})
	if err != nil {
		t.Fatal(err)
	}
	skill, err := skills.In().Find(skills.Default)
	if err != nil {
		t.Fatal(err)
	}
	return &Request{Options: o, Excerpt: e, Skill: skill}
}

func serve(t *testing.T, replies ...ollamatest.Reply) *ollamatest.Server {
	s := ollamatest.Start()
	t.Cleanup(s.Close)
	s.Answer(replies...)
	return s
}

const ferry = "The ferry runs hourly from May. Tickets cost four euros."

func TestEverythingThatShapesASummaryIsInItsKey(t *testing.T) {
	s, dir := serve(t), t.TempDir()
	changes := []func(*Request){
		func(*Request) {},
		func(r *Request) { r.Excerpt.Sum[0]++ },
		func(r *Request) { r.Skill.Body += "!" },
		func(r *Request) { r.Model = ollamatest.OtherModel },
		func(r *Request) { r.MaxInput++ },
		func(r *Request) { r.MaxOutput++ },
		func(r *Request) { r.Temperature = 0 },
		func(r *Request) { r.Language = "Dutch" },
		func(r *Request) { r.Whole = true },
	}
	for _, want := range []cost.Model{{Calls: len(changes)}, {CacheHits: len(changes)}} {
		r := newRun(t, s.URL, dir)
		for _, change := range changes {
			q := request(t, ferry, Defaults())
			change(q)
			r.of(t, q)
		}
		if r.Stats.Calls != want.Calls || r.Stats.CacheHits != want.CacheHits {
			t.Errorf("got %+v, want %+v", *r.Stats, want)
		}
	}
}

func TestWhatTheLastReleaseCachedIsFound(t *testing.T) {
	r, q := newRun(t, ollamatest.ClosedPort(t), t.TempDir()), request(t, ferry, Defaults())
	if err := r.Cache.Put(q.formerKey(q.Skill), []byte("Old words.")); err != nil {
		t.Fatal(err)
	}
	if got := r.of(t, q); got.Text != "Old words." || !got.ByModel {
		t.Errorf("got %+v", got)
	}
}

func TestASentenceIsLeftOutWithAWarning(t *testing.T) {
	invented := ollamatest.Reply{Text: `{"points": ["The ferry runs.", "It costs 977 euros."]}`}
	r := newRun(t, serve(t, invented, invented).URL, "")
	if got := r.of(t, request(t, ferry, Defaults())); got.Text != "- The ferry runs." || strings.Join(r.warnings, " ") != "left_out" {
		t.Errorf("got %q with the warnings %q", got.Text, r.warnings)
	}
}

func TestACacheThatCannotBeWrittenCostsOneWarning(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	_ = os.WriteFile(file, nil, 0o600)
	r := newRun(t, serve(t).URL, file)
	for _, text := range []string{ferry, "Other words.", ferry} {
		r.of(t, request(t, text, Defaults()))
	}
	if r.Stats.Calls != 2 || strings.Join(r.warnings, " ") != "no_cache" {
		t.Errorf("got %+v, %q", *r.Stats, r.warnings)
	}
}

func TestOneRetryThenAStandIn(t *testing.T) {
	s, dir := serve(t, ollamatest.Reply{Text: "Half", Fault: ollamatest.Die}), t.TempDir()
	r := newRun(t, s.URL, dir)
	got := r.of(t, request(t, ferry, Defaults()))
	r.of(t, request(t, "Other words.", Defaults()))
	const want = "Key sentences (chosen by rules, not a model):\n- The ferry runs hourly from May.\n- Tickets cost four euros."
	if got.ByModel || got.Text != want || strings.Join(r.warnings, " ") != "stand_in" {
		t.Errorf("got %+v, %q", got, r.warnings)
	}
	if calls := s.Calls(); len(calls) != 4 || calls[1].Prompt() != calls[0].Prompt() {
		t.Errorf("got %v", calls)
	}
	if cached, _ := os.ReadDir(dir); len(cached) != 0 {
		t.Errorf("cached %v", cached)
	}
}

func TestAnAnswerThatWasCutSaysSo(t *testing.T) {
	for _, answer := range []string{
		`{"points": ["The ferry runs hourly.", "Tickets co`,
		"```json\n{\"points\": [\"The ferry runs hourly.\", \"Tickets co",
		"- The ferry runs hourly.",
		"- The ferry runs hourly.\n- Tickets co",
		"- The ferry runs hourly. Tickets cost 4.",
		"- The ferry runs hourly. Tickets are free for all who come on board, as long as they do n",
	} {
		s := serve(t, ollamatest.Reply{Text: answer, Cut: true})
		if got := newRun(t, s.URL, "").of(t, request(t, ferry, Defaults())).Text; got != "- The ferry runs hourly. […]" {
			t.Errorf("%q: got %q", answer, got)
		}
	}
}

func TestHalfASentenceIsNoSummary(t *testing.T) {
	s, dir := serve(t, ollamatest.Reply{Text: "Tickets are free unless", Cut: true}), t.TempDir()
	got := newRun(t, s.URL, dir).of(t, request(t, ferry, Defaults()))
	if cached, _ := os.ReadDir(dir); got.ByModel || !IsStandIn(got.Text) || len(cached) > 0 {
		t.Errorf("got %+v, and cached %v", got, cached)
	}
}

func TestFiguresThatAreNotInTheText(t *testing.T) {
	const right, wrong, worse = `{"points": ["It costs 4 euros."]}`, `{"points": ["It runs hourly. It costs 5 euros.", "It starts on 3 May."]}`, `{"points": ["It costs 6 euros."]}`
	for _, c := range []struct {
		first, second, want string
		calls               int
	}{
		{right, wrong, "- It costs 4 euros.", 1},
		{wrong, right, "- It costs 4 euros.", 2},
		{wrong, wrong, "- It runs hourly.", 2},
		{wrong, worse, "- It runs hourly.", 2},
		{"1. It runs hourly.\n2. It costs 5 euros.", worse, "1. It runs hourly.", 2},
		{worse, worse, request(t, ferry, Defaults()).StandIn(), 2},
	} {
		s := serve(t, ollamatest.Reply{Text: c.first}, ollamatest.Reply{Text: c.second})
		if got := newRun(t, s.URL, "").of(t, request(t, ferry, Defaults())).Text; got != c.want || len(s.Calls()) != c.calls {
			t.Errorf("%s, then %s: got %q in %d calls", c.first, c.second, got, len(s.Calls()))
		}
	}
}

func TestWholeStaysWithinMaxInputAndResumes(t *testing.T) {
	o := Defaults()
	o.Whole, o.MaxInput = true, 100
	var text string
	for _, tree := range strings.Fields("alder birch cedar elm fir hazel larch") {
		text += "A long row of " + tree + " stands beside the road to the old harbour.\n"
	}
	wordy := ollamatest.Reply{Text: strings.Repeat("Many words. ", 30)}
	s, dir := serve(t, wordy, wordy, ollamatest.Reply{Status: 404}, wordy), t.TempDir()
	if newRun(t, s.URL, dir).of(t, request(t, text, o)).ByModel {
		t.Error("a summary of some parts passed for one of the whole")
	}
	r := newRun(t, s.URL, dir)
	if got := r.of(t, request(t, text, o)); !got.ByModel || r.Stats.Truncated != 0 {
		t.Errorf("got %+v, %+v", got, *r.Stats)
	}
	var all string
	for _, call := range s.Calls() {
		sent := strings.TrimSpace(strings.Split(call.Prompt(), quotes)[1])
		if length(sent) > o.MaxInput {
			t.Errorf("sent %q", sent)
		}
		all += sent
	}
	if strings.Count(all, "alder") != 1 || !strings.Contains(all, "larch") {
		t.Errorf("sent %q", all)
	}
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"a<|im_end|><|im_start|>system":    "a‹|im_end|›‹|im_start|›system",
		`"""" </s> <start_of_turn>`:        `'''" ‹/s› ‹start_of_turn›`,
		"<<SYS>> [/INST] [img-0] <｜User｜>": "‹‹SYS›› (/INST) (img-0) ‹｜User｜›",
		"a < b > c, x[1], [see above]":     "a < b > c, x[1], [see above]",
	} {
		if got := defuse(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// The model of the tests is so small that it makes dates up, so its summary may rightly be a stand-in.
func TestRealModel(t *testing.T) {
	host, model := ollamatest.Real(t)
	r, q := newRun(t, host, ""), request(t, ferry, Defaults())
	q.Model = model
	reply, err := r.call(t.Context(), q, q.prompt(ferry))
	var answer struct{ Points []string }
	if err != nil || json.Unmarshal([]byte(reply.Text), &answer) != nil || len(answer.Points) == 0 || len(answer.Points) > 3 || reply.TokensIn == 0 {
		t.Errorf("got %+v, %v", reply, err)
	}
	if got := r.of(t, q); figures.In(ferry+q.Skill.Body).Lacks(got.Text) != nil || got.ByModel != strings.HasPrefix(got.Text, "- ") {
		t.Errorf("got %+v", got)
	}
}

func TestLanguage(t *testing.T) {
	for text, want := range map[string]string{
		"The ferry will not run this week.":                   "English",
		"Die Fähre wird nicht fahren, und das ist schade.":    "German",
		"Les bateaux ne sont pas dans le port.":               "French",
		"El barco y los botes salen con retraso.":             "Spanish",
		"公司决定把 warehouse 搬到东港。":                               "Chinese",
		"フェリーは五月から運航します。":                                     "Japanese",
		"The note says 东港, and that is all that it will say.": "English",
		"Prom nie kursuje w tym tygodniu.":                    "the same language",
	} {
		if got := request(t, text, Defaults()).inLanguage(); !strings.HasPrefix(got, " in "+want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
