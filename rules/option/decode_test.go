package option_test

import (
	"fmt"
	"strings"
	"testing"

	"filemill/rules/option"
)

type sample struct {
	pattern option.Text
	start   int
	on      bool
	mode    string
	sort    []option.Text
	fields  []option.Entry
}

func (s *sample) declare() *option.Set {
	set := &option.Set{}
	set.Text(&s.pattern, "pattern", "").Short()
	set.Int(&s.start, "start", "", 0)
	set.Bool(&s.on, "on", "")
	set.Choice(&s.mode, "mode", "", "append", "replace")
	set.List(&s.sort, "sort", "")
	set.Entries(&s.fields, "fields", "").Bare().Several()
	return set
}

func (s *sample) String() string {
	text := fmt.Sprintf("%s|%d|%t|%s|", s.pattern.Value, s.start, s.on, s.mode)
	for _, t := range s.sort {
		text += "<" + t.Value + ">"
	}
	for _, e := range s.fields {
		text += "[" + e.Key.Value
		for _, t := range e.Values {
			text += " " + t.Value
		}
		text += "]"
	}
	return text
}

func TestDecode(t *testing.T) {
	for yaml, want := range map[string]string{
		`a/b`:                                   "a/b|0|false||",
		`true`:                                  "|0|false||",
		`{start: 010, on: yes, mode: Append}`:   "|10|true|append|",
		`{sort: "-total, max(a, b)"}`:           "|0|false||<-total><max(a, b)>",
		`{sort: ["a, b"]}`:                      "|0|false||<a, b>",
		`{fields: [a, {b: x}, {c: [y, z]}]}`:    "|0|false||[a][b x][c y z]",
		`{fields: 'a,b=\d{1,2},x,c=k == "=,"'}`: `|0|false||[a][b \d{1,2},x][c k == "=,"]`,
		`false`:                                 "j:1:1: step cannot be switched off",
		`{stort: 1}`:                            `j:1:2: unknown key "stort" in step: did you mean`,
		`{start: 1.5}`:                          "j:1:9: start takes a whole number",
		`{pattern: [a]}`:                        "j:1:11: pattern takes one value",
	} {
		tree, err := option.ReadYAML("j", []byte(yaml))
		if err != nil {
			t.Fatal(err)
		}
		var s sample
		if err := s.declare().Decode("step", tree); err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && s.String() != want {
			t.Errorf("%s gave %s, %v; want %s", yaml, &s, err, want)
		}
	}
}
