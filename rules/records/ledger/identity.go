package ledger

import (
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"filemill/rules/records/encode"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// identity tells rows apart. cells is the sum of the hashes of a row's cells,
// so neither their order nor an empty one matters.
type identity struct {
	cells xxh3.Uint128
	file  uint64 // 0 if the row names none
}

// hasher works out identities for one goroutine.
type hasher struct {
	counts    func(folded string) bool // whether a column is part of the identity
	sheet     bool
	columns   table.Layout
	seeds     []uint64   // for each column
	spellings []spelling // that each column has had
	lastFile  string
	lastHash  uint64
}

// The seeds that are not hashes of a name.
const (
	ignored = iota
	ofFile
)

func (h *hasher) identify(r *value.Record) (identity, error) {
	var id identity
	row, err := h.columns.Place(r)
	for _, name := range h.columns.Names()[len(h.seeds):] {
		h.seeds, h.spellings = append(h.seeds, h.seed(table.Fold(name))), append(h.spellings, 0)
	}
	for i, v := range row {
		switch h.seeds[i] {
		case ignored:
		case ofFile:
			id.file += h.file(v.String())
		default:
			if s := h.plain(v); s != "" {
				h.spellings[i] |= spellingOf(s)
				sum := xxh3.HashString128Seed(s, h.seeds[i])
				id.cells.Hi += sum.Hi
				id.cells.Lo += sum.Lo
			}
		}
	}
	return id, err
}

func (h *hasher) seed(folded string) uint64 {
	switch {
	case !h.counts(folded):
		return ignored
	case folded == FileColumn:
		return ofFile
	default:
		return xxh3.HashString(folded) | 2
	}
}

func (h *hasher) file(name string) uint64 {
	if name != h.lastFile {
		h.lastFile, h.lastHash = strings.Clone(name), 0
		if name = plainText(name); name != "" {
			h.lastHash = xxh3.HashString(Unrotated(name)) | 1
		}
	}
	return h.lastHash
}

// rotation matches what log rotation adds to a name: a number or a date at its
// end, or either before .log.
var rotation = sync.OnceValue(func() *regexp.Regexp {
	const date = `[-._]\d{4}-?\d\d-?\d\d(?:[-_T.]?\d+)*`
	return regexp.MustCompile(`(?:([^/])(?:\.\d+|` + date + `)*|([^/\d])\.\d+(\.log)|([^/])` + date + `(\.log))(?:\.gz|\.zst)?$`)
})

// Unrotated returns the name that a log had before it was rotated and
// compressed. Any other name stays.
func Unrotated(name string) string {
	// Most names are settled without the regex, which matters with a file to each row.
	if ext := strings.TrimPrefix(path.Ext(name), "."); ext != "log" && ext != "gz" && ext != "zst" && strings.TrimRight(name, "0123456789") == name {
		return name
	}
	return rotation().ReplaceAllString(name, "$1$2$3$4$5")
}

func (h *hasher) plain(v value.Value) string {
	if h.sheet {
		return plainText(sheetText(v))
	}
	return plainText(encode.Cell(v))
}

// sheetTime is how a time in a sheet is compared: to the second, with no zone.
const sheetTime = time.DateTime

// sheetText returns v as it is read back from a sheet.
func sheetText(v value.Value) string {
	v, _ = encode.SheetCell(v) // A cell that is too long is refused when it is written.
	switch v.Kind() {
	case value.DateTime:
		t, _ := v.Time(nil)
		return t.Round(time.Millisecond).Format(sheetTime)
	case value.Number:
		n, _ := v.Float()
		return value.OfFloat(n).String()
	default:
		return v.String()
	}
}

// plainText returns a cell without what saving it may change: line ends, outer
// spaces, the mark before a formula, the case of TRUE, and how a number is padded.
func plainText(s string) string {
	for i := 0; i < len(s); i++ {
		if s[i] < ' ' {
			s = strings.Map(dropControl, s)
			break
		}
	}
	if s = strings.TrimSpace(s); s == "" {
		return ""
	}
	switch c := s[0]; {
	case c == '\'':
		return strings.TrimLeft(s, "' ")
	case c == '-' || c >= '0' && c <= '9':
		return plainNumber(s)
	case c == '+' && len(s) > 1 && strings.Trim(s[1:], "0123456789") == "":
		return plainNumber(s[1:])
	case s == "TRUE" || s == "FALSE" || s == "True" || s == "False":
		return strings.ToLower(s)
	}
	return s
}

func dropControl(r rune) rune {
	if r < ' ' {
		return -1
	}
	return r
}

func plainNumber(s string) string {
	mark := -1
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case (c == '.' || c == ',') && mark < 0:
			mark = i
		case c < '0' || c > '9':
			return s
		}
	}
	if mark >= 0 {
		if s = strings.TrimRight(s, "0"); len(s) == mark+1 {
			s = s[:mark]
		} else if s[mark] == ',' {
			s = s[:mark] + "." + s[mark+1:]
		}
	}
	for len(s) > 1 && s[0] == '0' && s[1] != '.' {
		s = s[1:]
	}
	return s
}
