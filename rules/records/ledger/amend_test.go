package ledger_test

import (
	"testing"

	"filemill/rules/records/encode"
	"filemill/rules/records/ledger"
)

func TestOnlyWholeCellsAreAmended(t *testing.T) {
	const header = "summary|file"
	for _, format := range []encode.Format{encode.CSV, encode.TSV, encode.JSON, encode.JSONL, encode.YAML, encode.Markdown, encode.XLSX} {
		t.Run(string(format), func(t *testing.T) {
			o := as(format)
			old, _, _ := add("", offer(header, "Key: old. My note.|b", "Key: old.|a", "See Key: old.|c"), o)
			want, _, _ := add("", offer(header, "Key: old. My note.|b", "Key: new.|a", "See Key: old.|c"), o)
			o.Amend = []ledger.Amendment{{File: "a", Old: "Key: old.", New: "Key: new."}}
			if got, _, err := add(old, offer(header), o); err != nil || got != want {
				t.Errorf("%q (%v), want %q", got, err, want)
			}
		})
	}
}

func TestAmendingASavedLedger(t *testing.T) {
	for _, c := range []struct {
		name      string
		format    encode.Format
		old, want string
	}{
		{"every cell is quoted", encode.CSV, "\"summary\";\"file\"\n\"old\";\"a\"\n", "\"summary\";\"file\"\n\"x; y\";\"a\"\n"},
		{"no last line end", encode.CSV, "file;summary\r\na;old", "file;summary\r\na;\"x; y\""},
		{"it may be inside a note", encode.CSV, "summary;file;note\nold;a;\"1;old;2\"\n", "summary;file;note\nold;a;\"1;old;2\"\n"},
		{"text around the table", encode.Markdown, "It is old\n\n|file|summary\n|-|-\n|a|old  \n", "It is old\n\n|file|summary\n|-|-\n|a|x; y  \n"},
	} {
		o := as(c.format)
		o.Amend = []ledger.Amendment{{File: "a", Old: "old", New: "x; y"}}
		if got, _, err := add(c.old, offer("summary|file"), o); err != nil || got != c.want {
			t.Errorf("%s: %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}
