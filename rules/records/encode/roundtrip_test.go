package encode_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func awkwardText(r *rand.Rand) string {
	pieces := []string{"a", "word", "0", "007", "1e3", "0x1F", "no", "null", "~", "2026-03-01", "12:30", " ", ",", ";", "\t", "\n", `"`, "'", `\`, "|",
		": ", " #", "- ", "{", "]", "&", "<", "*", "=", "é", "漢", "😀", "\x1b", "\x7f", "\u0085", "\u2028", "_x000D_", "eight chars"}
	var b strings.Builder
	for range r.IntN(5) {
		b.WriteString(pieces[r.IntN(len(pieces))])
	}
	return b.String()
}

func quote(s string) string {
	b, _ := json.Marshal(s)
	return string(b)
}

func randomJSON(r *rand.Rand, depth int, object bool) string {
	var parts []string
	switch kind := r.IntN(5 + 2*min(depth, 1)); {
	case object || kind == 5:
		for _, i := range r.Perm(r.IntN(4)) {
			parts = append(parts, quote(awkwardText(r)+string(rune('p'+i)))+":"+randomJSON(r, max(depth-1, 0), false))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case kind == 6:
		for range r.IntN(3) {
			parts = append(parts, randomJSON(r, depth-1, false))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case kind < 2:
		return []string{"null", "true", "false", "0", "-1.50", "123456789012345678901234567890", "2.5e-7"}[r.IntN(7)]
	default:
		return quote(awkwardText(r))
	}
}

// tokens is JSON's meaning, with the order of its keys and its digits.
func tokens(text string) (all []json.Token) {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	for token, err := d.Token(); err == nil; token, err = d.Token() {
		all = append(all, token)
	}
	return all
}

func TestNestedRecordsSurviveJSONAndYAML(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 1))
		var lines string
		for range 1 + r.IntN(4) {
			lines += `{"id":1,"v":` + randomJSON(r, 3, true) + "}\n"
		}
		for _, format := range []encode.Format{encode.JSON, encode.YAML, encode.JSONL} {
			between := write(t, read(t, "jsonl", lines), encode.Options{Format: format, List: true})
			back := write(t, read(t, string(format), between), encode.Options{Format: encode.JSONL})
			if !reflect.DeepEqual(tokens(back), tokens(lines)) {
				t.Fatalf("seed %d through %s:\n%s\n%s\n%s", seed, format, lines, between, back)
			}
		}
	}
}

func TestTextSurvivesEveryFormat(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 2))
		var cells []value.Value
		var texts []map[string]any
		for i := range 1 + r.IntN(6) {
			id, a, b := fmt.Sprint(i), awkwardText(r), awkwardText(r)
			cells = append(cells, value.OfText(id), value.OfText(a), value.OfText(b))
			texts = append(texts, map[string]any{"id": id, "a": a, "b": b})
		}
		src := rows("id,a,b", cells...)
		want := write(t, src, encode.Options{Format: encode.JSONL})
		for _, format := range []encode.Format{encode.CSV, encode.TSV, encode.XLSX, encode.JSON, encode.YAML} {
			between := write(t, src, encode.Options{Format: format, KeepFormulas: true})
			if got := write(t, read(t, string(format), between), encode.Options{Format: encode.JSONL}); got != want {
				t.Fatalf("seed %d through %s:\n%s\nwant\n%s", seed, format, got, want)
			}
		}
		var loaded []map[string]any
		if err := yaml.Unmarshal([]byte(write(t, src, encode.Options{Format: encode.YAML})), &loaded); err != nil || !reflect.DeepEqual(loaded, texts) {
			t.Fatalf("seed %d: a YAML library read %v (%v), want %v", seed, loaded, err, texts)
		}
	}
}

// dealt gives records to three workers in turn, in chunks of random length.
func dealt(r *rand.Rand, records []*value.Record) stream.Source {
	return stream.SourceFunc(func(_ context.Context, sink stream.Sink) error {
		workers := []stream.Worker{sink.Worker(), sink.Worker(), sink.Worker()}
		for i, rest := 0, records; len(rest) > 0; i++ {
			n := min(len(rest), 1+r.IntN(4))
			for _, record := range rest[:n] {
				if err := workers[i%3].Record(record); err != nil {
					return err
				}
			}
			if err := workers[i%3].Flush(); err != nil {
				return err
			}
			rest = rest[n:]
		}
		return nil
	})
}

func TestTablesHoldTheUnionWhereverChunksAreCut(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 3))
		var records []*value.Record
		var header []string
		for i := range 1 + r.IntN(20) {
			record := &value.Record{Schema: &value.Schema{}}
			for _, n := range r.Perm(2 + i/2)[:1+r.IntN(2)] {
				name := fmt.Sprint("c", n)
				record.Schema.Names, record.Values = append(record.Schema.Names, name), append(record.Values, value.OfText(awkwardText(r)))
				if !slices.Contains(header, name) {
					header = append(header, name)
				}
			}
			records = append(records, record)
		}
		want := [][]string{header}
		for _, record := range records {
			var row []string
			for _, name := range header {
				row = append(row, record.Get(name).String())
			}
			want = append(want, row)
		}
		got, err := csv.NewReader(strings.NewReader(write(t, dealt(r, records), encode.Options{Format: encode.CSV, KeepFormulas: true}))).ReadAll()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: %q (%v), want %q", seed, got, err, want)
		}
		for _, format := range []encode.Format{encode.CSV, encode.Markdown, encode.XLSX} {
			o := encode.Options{Format: format}
			if a, b := write(t, dealt(r, records), o), write(t, stream.List{Records: records}, o); a != b {
				t.Fatalf("seed %d: %s depends on the cuts:\n%q\n%q", seed, format, a, b)
			}
		}
	}
}
