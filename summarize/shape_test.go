package summarize

import (
	"encoding/json"
	"strings"
	"testing"

	"filemill/skills"
	"filemill/summarize/ollamatest"
)

func TestRulesWriteTheShape(t *testing.T) {
	const lease = "Read the lease and fill in what you have found, with names.\n- Parties:\n- Term:"
	for _, c := range []struct{ skill, text, language, answer, want string }{
		{"brief", ferry, "", `{"points": ["- One.", "One.", "Next\nline.", "", "More.", "Too many."]}`, "- One.\n- Next line.\n- More."},
		{"one-line", ferry, "", "```json\n{\"sentence\": \"A ferry.\"}\n```", "A ferry."},
		{"weekly-report", ferry, "", `{"Next": "Sail.", "Done": "No ferry sank.", "In progress": "N/A", "Blocked": "None mentioned in the text."}`, "- Done: No ferry sank.\n- Next: Sail."},
		{"weekly-report", "渡轮已经开通。", "", `{"已完成": "开通渡轮。", "进行中": "", "受阻": "无。", "下一步": "售票。"}`, "- 已完成：开通渡轮。\n- 下一步：售票。"},
		{"meeting-notes", ferry, "deutsch", `{"Thema": "Die Fähre."}`, "- Thema: Die Fähre."},
		{lease, ferry, "Polish", `{"Parties": "Prom.", "Term": "Rok.", "headings": ["Strony", "Okres:"]}`, "- Strony: Prom.\n- Okres: Rok."},
		{"Write a paragraph.", ferry, "", "{A ferry.}\n\n# It runs.", "{A ferry.}\n\n**It runs.**"},
	} {
		s, r := serve(t, ollamatest.Reply{Text: c.answer}), request(t, c.text, Defaults())
		if r.Skill, _ = skills.In().Find(c.skill); r.Skill == nil {
			r.Skill = &skills.Skill{Body: c.skill}
		}
		r.Language = c.language
		if got := newRun(t, s.URL, "").of(t, r).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", c.answer, got, c.want)
		}
		if format := s.Calls()[0].Format; json.Valid(format) == strings.HasPrefix(c.skill, "Write") {
			t.Errorf("%s: asked for %s", c.skill, format)
		}
	}
}

func TestTheModelIsToldOfExcerpts(t *testing.T) {
	for budget, want := range map[int]bool{50: true, 3000: false} {
		o := Defaults()
		o.MaxInput = budget
		if shown := request(t, ferry, o).Show(); strings.Contains(shown, "These are excerpts") != want {
			t.Errorf("got %s", shown)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(`{"Done": ["# a", {"b": 1}], "Next": "1. c. d`)
	f.Fuzz(func(t *testing.T, answer string) {
		s := shape{colon: ": ", fields: []field{{key: "Done", labelled: true, most: 2}, {key: "Next", labelled: true}}}
		filled, _ := s.fill(answer, true).without(func(string) bool { return false })
		if text := filled.markdown(); strings.HasPrefix(answer, "{") && strings.Count(text, "\n") > 4 {
			t.Errorf("got %q", text)
		}
	})
}
