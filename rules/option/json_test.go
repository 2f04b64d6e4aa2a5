package option

import (
	"strings"
	"testing"
)

func TestReadJSON(t *testing.T) {
	const text = "\ufeff{\"z\": [1.10, 12345678901234567890, true, null],\r\n \"é\": {\"a\": \"x\\ny\"}}\n"
	wantTree(t, ReadJSON, text, "{z=[<1.10> <12345678901234567890> <true> nil] é={a=<x\ny>}}")
	if n, err := ReadJSON("call", []byte(text)); err != nil || n.Get("é").Pos.Line != 2 || n.Get("é").Pos.Column != 7 {
		t.Errorf("wrong place: %+v, %v", n.Get("é"), err)
	}
}

func TestJSONMistakes(t *testing.T) {
	for _, c := range [][3]string{
		{``, "1:1:", "ends too soon"},
		{`{"a": [1`, "1:9:", "ends too soon"},
		{"{\"a\": 1,\n \"a\": 2}", "2:2:", "twice"},
		{"{\n'a': 1}", "2:1:", "not valid JSON"},
		{`{"a": 1,}`, "1:8:", "not valid JSON"},
		{`{} {}`, "1:4:", "only one"},
		{strings.Repeat("[", 100), "1:", "nested"},
	} {
		wantRefusal(t, ReadJSON, c[0], c[1], c[2])
	}
}

func FuzzReadJSON(f *testing.F) {
	f.Add([]byte(`{"a": [1, null, {"b": "c"}]} ,`))
	fuzzReader(f, ReadJSON)
}
