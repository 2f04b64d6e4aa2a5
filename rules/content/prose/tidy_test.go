package prose

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"
)

func tidy(text, ext string) (string, error) {
	var out strings.Builder
	err := Tidy(&out, strings.NewReader(text), ext, "")
	return out.String(), err
}

func TestTidy(t *testing.T) {
	for _, c := range []struct{ ext, text, want string }{
		{"txt", "\na \t\r\n \r\nb\r\n\r\n\r\n", "\na\n\nb\n"},
		{"txt", "a\rb", "a\nb\n"},
		{"txt", "caf\xe9 ", "caf\xe9\n"},
		{"txt", " \n", ""},
		{"c", "a \\ \nb", "a \\ \nb\n"},
		{"md", "# t  \nbreak    \nend  \n\n```\ncode \n```\nlast  ", "# t\nbreak  \nend\n\n```\ncode \n```\nlast\n"},
		{"csv", "\ufeffa,b \r\n\"x \r\n\r\ny\"\"\",5\" \r\n1,2\r\n\r\n", "\ufeffa,b \n\"x \r\n\r\ny\"\"\",5\" \n1,2\n"},
		{"tsv", "a\tb\r\n1\t\r\n\t", "a\tb\n1\t\n\t\n"},
		{"yaml", "a: 1 \r\nb: | \r\n  x \r\nc: 2 \r\nd: |+\n  y\n\n", "a: 1\nb: |\n  x \nc: 2\nd: |+\n  y\n\n"},
		{"yaml", "- a: |\n    x \n  b: 1 \n- |\n  y", "- a: |\n    x \n  b: 1\n- |\n  y"},
		{"py", "a = 1 \ns = '''x \ny''' \n", "a = 1\ns = '''x \ny'''\n"},
		{"sh", "a \ncat <<E\nx \nE", "a\ncat <<E\nx \nE\n"},
		{"patch", "@@\n \n-a \r\n", "@@\n \n-a \r\n"},
		{"bat", "set a=1 \r\n", "set a=1 \r\n"},
		{"json", "\ufeff{\"b\":1.50e3,\"a\":[],\"b\":[\"\\u00e9<\"]}", "{\n  \"b\": 1.50e3,\n  \"a\": [],\n  \"b\": [\n    \"\\u00e9<\"\n  ]\n}\n"},
		{"jsonl", "{\"a\":1} \r\n{\"a\":2}", "{\"a\":1}\n{\"a\":2}\n"},
	} {
		for _, text := range []string{c.text, c.want} {
			if got, err := tidy(text, c.ext); got != c.want || err != nil {
				t.Errorf("%s %q gives %q, %v; want %q", c.ext, text, got, err, c.want)
			}
		}
	}
}

func TestTidyRefuses(t *testing.T) {
	for _, text := range []string{"\xff\xfea\x00", "%PDF-1.4 \n", strings.Repeat("a\n", tidyBuffer) + "\x00"} {
		if _, err := tidy(text, "txt"); !errors.Is(err, ErrBinary) {
			t.Errorf("%.20q: %v", text, err)
		}
	}
	for _, text := range []string{`{"a":`, `{"a":1} // note`, "1\n2\n"} {
		if _, err := tidy(text, "json"); err == nil {
			t.Errorf("%q passes for JSON", text)
		}
	}
}

func TestTidyKeepsYAMLsMeaning(t *testing.T) {
	pieces := []string{"a: ", "b: ", "- ", "|", ">", "|+", "|2", "x", " ", "  ", "\n", "\n  ", "\r\n", " # c", `"`, "\\"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 3, 14).Draw(t, "pieces"), "")
		var before, after any
		if yaml.Unmarshal([]byte(text), &before) != nil {
			return
		}
		got, _ := tidy(text, "yaml")
		if err := yaml.Unmarshal([]byte(got), &after); err != nil || !reflect.DeepEqual(before, after) {
			t.Fatalf("%q became %q: %v", text, got, err)
		}
	})
}

func FuzzTidy(f *testing.F) {
	exts := []string{"txt", "md", "csv", "yaml", "py", "sh", "json"}
	for i := range exts {
		f.Add("a: | \r\n  \"b  \n```\n'''c \n\n", uint8(i))
	}
	f.Add(`{"a":[1,"b"]}`, uint8(6))
	f.Fuzz(func(t *testing.T, text string, n uint8) {
		ext := exts[int(n)%len(exts)]
		once, err := tidy(text, ext)
		if err != nil {
			return
		}
		if twice, _ := tidy(once, ext); twice != once || letters(once) != letters(text) {
			t.Errorf("%s: %q, then %q, then %q", ext, text, once, twice)
		}
	})
}
