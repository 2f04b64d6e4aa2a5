package summarize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"filemill/skills"
	"filemill/summarize/excerpt"
)

// shape is a skill's template as it is asked for and written out. The model
// fills in a JSON object, and rules write the Markdown. With no fields, the answer is prose.
type shape struct {
	fields []field
	colon  string
	// translate says that the model is also asked for the labels in the summary's language.
	translate bool
}

// field is one member of the answer.
type field struct {
	key      string
	labelled bool
	most     int      // points; 0 for one sentence
	byRules  bool     // the model is not asked
	lines    []string // what it says
}

const (
	mostPoints  = 4 // under one heading
	headingsKey = "headings"
)

func (r *Request) shape() shape {
	t, language := r.Skill.Template(), r.language()
	s := shape{colon: ": "}
	switch {
	case t.Line:
		s.fields = []field{{key: "sentence"}}
	case t.Points > 0:
		s.fields = []field{{key: "points", most: t.Points}}
	case language == chinese || language == japanese:
		s.colon = "："
	}
	own := languageOf(r.Skill.Body)
	for _, part := range t.Parts {
		s.fields = append(s.fields, r.fieldFor(part, language))
		_, known := headingIn(part.Label, language)
		s.translate = s.translate || !known && language != "" && own != "" && own != language
	}
	return s
}

func (r *Request) fieldFor(part skills.Part, language string) field {
	f := field{labelled: true}
	if f.key, _ = headingIn(part.Label, language); part.List {
		f.most = mostPoints
	}
	if label, _ := headingIn(part.Label, english); label == "Time" && r.Excerpt.Kind == excerpt.Log {
		f.byRules, f.lines = true, strings.FieldsFunc(r.Excerpt.Trouble, isNewline)
	}
	return f
}

func isNewline(r rune) bool { return r == '\n' }

// schema returns the JSON Schema of the answer, and a picture of it for the prompt. Both keep the template's order.
func (s shape) schema() (schema json.RawMessage, picture string) {
	var keys, members, blanks []string
	add := func(key string, least, most int) {
		quoted, _ := json.Marshal(key) // A string always can be.
		kind, blank := `{"type":"string"}`, `"..."`
		if most > 0 {
			kind, blank = fmt.Sprintf(`{"type":"array","items":%s,"minItems":%d,"maxItems":%d}`, kind, least, most), `["..."]`
		}
		keys, members, blanks = append(keys, string(quoted)), append(members, string(quoted)+":"+kind), append(blanks, string(quoted)+": "+blank)
	}
	for _, f := range s.fields {
		switch {
		case f.byRules:
		case f.labelled: // A part may be empty, but not the whole summary.
			add(f.key, 0, f.most)
		default:
			add(f.key, 1, f.most)
		}
	}
	if keys == nil {
		return nil, ""
	}
	if s.translate {
		add(headingsKey, len(s.fields), len(s.fields))
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`, strings.Join(members, ","), strings.Join(keys, ",")),
		"{" + strings.Join(blanks, ", ") + "}"
}

// fill returns the shape with an answer in it. Of an answer that was cut, it
// has the sentences that ended. A server that ignores the schema answers in prose.
func (s shape) fill(answer string, cut bool) shape {
	object := strings.TrimSpace(strings.TrimPrefix(strings.Trim(answer, "`"), "json"))
	if s.fields == nil || !strings.HasPrefix(object, "{") {
		if cut {
			answer = withoutUnfinished(answer)
		}
		return shape{fields: []field{{most: prose, lines: strings.Split(tidy(answer), "\n")}}}
	}
	members := gjson.Parse(object).Map()
	headings := members[headingsKey].Array()
	s.fields = slices.Clone(s.fields)
	for i := range s.fields {
		f := &s.fields[i]
		for _, item := range members[f.key].Array() {
			if line := oneLine(item); !f.byRules && len(f.lines) < max(f.most, 1) && !saysNothing().MatchString(line) && !slices.Contains(f.lines, line) {
				f.lines = append(f.lines, line)
			}
		}
		if s.translate && len(headings) == len(s.fields) {
			f.key = cmp.Or(excerpt.Clip(strings.Trim(oneLine(headings[i]), "*:： "), 40), f.key)
		}
	}
	return s
}

// prose, as a field's most, marks lines that are Markdown already.
const prose = -1

// oneLine returns a whole JSON string as one line, without the bullet that a model may put before it.
func oneLine(item gjson.Result) string {
	if item.Type != gjson.String || !gjson.Valid(item.Raw) {
		return ""
	}
	return listMark().ReplaceAllString(strings.Join(strings.Fields(item.Str), " "), "")
}

var listMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:[-*+•] +|\d\d?[.)] +|\d\d?、)`) })

// saysNothing matches what a model writes in place of an empty part.
var saysNothing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[^\pL\pN]*(?:(?:none|nothing|not|no [\pL ]{1,30}?)(?: (?:is|are|was|were))?(?: explicitly| clearly)? ` +
		`(?:mentioned|specified|stated|provided|given|reported|identified|available|applicable)(?: in [\pL ]{1,28})?|` +
		`none|nothing|null|n/?a|unknown(?: \pL+)?|keine|aucune?|ningun[oa]|nessun[oa]|nenhuma?|geen|暂?无|没有|未知|未提[及供到]|なし|없음)?[^\pL\pN]*$`)
})

// without returns the shape less the model's sentences that are wrong, and how many those are.
func (s shape) without(wrong func(sentence string) bool) (_ shape, dropped int) {
	s.fields = slices.Clone(s.fields)
	for i, f := range s.fields {
		if f.byRules {
			continue
		}
		s.fields[i].lines = nil
		for _, line := range f.lines {
			mark := listMark().FindString(line)
			all := excerpt.Sentences(line[len(mark):])
			kept := slices.DeleteFunc(slices.Clone(all), wrong)
			if dropped += len(all) - len(kept); len(kept) > 0 || line == "" {
				s.fields[i].lines = append(s.fields[i].lines, mark+strings.TrimSpace(strings.Join(kept, "")))
			}
		}
	}
	return s, dropped
}

// markdown writes out the parts that are not empty, or nothing if the model filled none.
func (s shape) markdown() string {
	var b strings.Builder
	filled, lastHadHeading := false, false
	for _, f := range s.fields {
		if len(f.lines) == 0 {
			continue
		}
		hasHeading := f.labelled && f.most > 0
		if hasHeading || lastHadHeading {
			b.WriteString("\n")
		}
		filled, lastHadHeading = filled || !f.byRules, hasHeading
		switch {
		case hasHeading:
			b.WriteString("**" + f.key + "**\n- " + strings.Join(f.lines, "\n- "))
		case f.labelled:
			b.WriteString("- " + f.key + s.colon + f.lines[0])
		case f.most > 0:
			b.WriteString("- " + strings.Join(f.lines, "\n- "))
		default:
			b.WriteString(strings.Join(f.lines, "\n"))
		}
		b.WriteString("\n")
	}
	if !filled {
		return ""
	}
	return tidy(b.String())
}
