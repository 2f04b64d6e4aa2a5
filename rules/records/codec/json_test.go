package codec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func TestJSON(t *testing.T) {
	check(t, []reading{
		{about: "array", name: "a.json", content: "[\n {\"b\": 1.50, \"a\": 12345678901234567890},\n {\"a\": null,\n  \"c\": [1, {\"d\": \"x ]\"}]}\n]\n",
			want: `2:b=1.50 a=12345678901234567890 | 3:a=null c=[1,{"d":"x ]"}]`},
		{about: "escapes", name: "a.json", content: `[{"k\u00e9":"a\"\\\n\ud83d\ude00","t":true}]`, want: `1:ké="a\"\\\n😀" t=true`},
		{about: "scalars", name: "a.json", content: `[1,"a",[2]]`, want: `1:value=1 | 1:value="a" | 1:value=[2]`},
		{about: "empty array", name: "a.json", content: "\ufeff [ ]\r\n"},
		{about: "printed objects", name: "a.json", content: "{\n\"a\":1}\n{\n\"a\":2}", want: `1:a=1 | 3:a=2`},
		{about: "lines in a .json", name: "a.json", content: "{\"a\":1}\n{\"a\":2}\n", want: `1:a=1 | 2:a=2`},
		{about: "lines", name: "a.jsonl", content: "{\"a\":1}\r\n\r\n{\"b\":2,\"a\":3}\r\n{}", want: `1:a=1 | 3:b=2 a=3 | 4:`},
		{about: "repeated key", name: "a.json", content: `{"a":1,"a":2}`, warning: "duplicate_key", want: `1:a=1 a_2=2`},
		{about: "broken line", name: "a.jsonl", content: "{}\n{\"a\":\n{}\n", fault: "line 2: this is not valid JSON"},
		{about: "trailing comma", name: "a.json", content: "[\n1,\n2,\n]", fault: "line 4: this is not valid JSON: found ']' where a value should be; remove the comma"},
		{about: "comment", name: "a.json", content: "{\n// why\n}", fault: "JSON has no comments"},
		{about: "single quotes", name: "a.json", content: "{'a':1}", fault: "straight double quotes"},
		{about: "cut short", name: "a.json", content: "[{\"a\":1},\n{\"a\":2}\n", fault: "line 2: this is not valid JSON: it ends where"},
		{about: "text after", name: "a.json", content: "[1,\n2],[3]", fault: "where the end of the file should be"},
		{about: "deep", name: "a.json", content: strings.Repeat("[", 2000), fault: "limit of 1000"},
		{about: "empty", name: "a.json", fault: "the file is empty"},
	})
}

func TestYAML(t *testing.T) {
	bomb := "a0: &a0 [xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	check(t, []reading{
		{about: "scalars", name: "a.yaml", content: "- {zip: 010, n: 12345678901234567890123, f: 1.50, ok: True, no: no, day: 2026-03-01, s: '7', none: ~}",
			want: `1:zip="010" n=12345678901234567890123 f=1.50 ok=true no="no" day="2026-03-01" s="7" none=null`},
		{about: "merges", name: "a.yaml", content: "- &base {a: 1, b: [x]}\n- <<: *base\n  a: 2\n", want: `1:a=1 b=["x"] | 2:b=["x"] a=2`},
		{about: "documents", name: "a.yml", content: "a: 1\n---\na: 2\n---\n", want: `1:a=1 | 3:a=2`},
		{about: "tabs", name: "a.yml", content: "a:\n\tb: 1\n", fault: "line 2: this is not valid YAML"},
		{about: "cycle", name: "a.yml", content: "&a {b: *a}", fault: "refers to itself"},
	})
	if _, err := records(input("a.yml", bomb), Options{}, stream.Sink{}); err == nil || !strings.Contains(err.Error(), "aliases expand") {
		t.Errorf("got %v", err)
	}
}

func TestSingle(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          bool
	}{
		{"a.json", "{\"a\":1}\n", true}, {"a.json", `[{"a":1}]`, false}, {"a.json", `{"a":1} {"a":2}`, false},
		{"a.jsonl", `{"a":1}`, false}, {"a.yaml", "a: 1", true}, {"a.yaml", "- a: 1", false},
	} {
		var header stream.Header
		_, err := records(input(c.name, c.content), Options{}, stream.Sink{Start: func(h stream.Header) error { header = h; return nil }})
		if err != nil || header.Single != c.want {
			t.Errorf("%s holding %q: Single is %v, %v", c.name, c.content, header.Single, err)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"a": [1, -2.5e+3, {"b": null}], "c": "x\u00e9\n"}`, uint8(2))
	f.Add("[{\"a\":1},\n{\"b\":\"],\\\"\"}]", uint8(0))
	f.Add("{\"a\":1}\n{\"a\":true}\n", uint8(4))
	f.Fuzz(checkJSON)
}

func checkJSON(t *testing.T, text string, size uint8) {
	if !utf8.ValidString(text) || len(text) > maxDepth {
		return
	}
	valid := json.Valid([]byte(text))
	if err := sameInAnyChunks(t, input("a.json", text), size); valid && err != nil {
		t.Fatal(err)
	}
	s := jsonScanner{text: text}
	v, end := s.value(s.space(0))
	if got := end >= 0 && s.space(end) == len(text); got != valid {
		t.Fatalf("valid: got %v, encoding/json says %v", got, valid)
	}
	var compact bytes.Buffer
	if valid && v.Kind() == value.JSON && (json.Compact(&compact, []byte(text)) != nil || compact.String() != v.String()) {
		t.Fatalf("got %s, encoding/json gives %s", v, &compact)
	}
}

func FuzzYAML(f *testing.F) {
	f.Add("- &a {x: 1}\n- <<: *a\n  y: [010, ~]\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := records(input("a.yaml", text), Options{}, stream.Sink{}); err != nil && strings.Contains(err.Error(), "valid JSON") {
			t.Fatal(err)
		}
	})
}
