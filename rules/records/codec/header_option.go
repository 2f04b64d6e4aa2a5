package codec

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Header says where a table's columns get their names. The zero Header works that out.
type Header struct {
	Line  int      // the line, or a sheet's row, that has the names
	Last  int      // the last of several such lines, or 0
	None  bool     // the table has no such line
	Names []string // for the columns of a table that has none
}

// ParseHeader reads the option header: false, a row's number, a range of rows, a list of names, or true for the default.
func ParseHeader(words []string) (Header, error) {
	names := make([]string, len(words))
	for i, word := range words {
		if names[i] = strings.TrimSpace(word); names[i] == "" {
			return Header{}, errors.New("header has an empty name: give each column one")
		}
		if slices.Contains(names[:i], names[i]) {
			return Header{}, fmt.Errorf("header has the name %s twice: give each column its own", names[i])
		}
	}
	if len(names) == 0 {
		return Header{}, errors.New("header takes false, a row's number, a range such as 2-3, or a list of names")
	}
	if len(names) == 1 {
		switch strings.ToLower(names[0]) {
		case "false", "no", "off", "none":
			return Header{None: true}, nil
		case "true", "yes", "on":
			return Header{}, nil
		}
		if line, err := strconv.Atoi(names[0]); err == nil && line < 1 {
			return Header{}, errors.New("header counts rows from 1: for a table with no header, set it to false")
		} else if err == nil {
			return Header{Line: line}, nil
		}
		from, to, _ := strings.Cut(names[0], "-")
		first, errFirst := strconv.Atoi(strings.TrimSpace(from))
		if last, err := strconv.Atoi(strings.TrimSpace(to)); err == nil && errFirst == nil {
			if first < 1 || last < first || last-first >= maxPreamble {
				return Header{}, fmt.Errorf("header is %s, but a range counts from 1, goes down the table and has at most %d rows, as 2-3 does", names[0], maxPreamble)
			}
			return Header{Line: first, Last: last}, nil
		}
	}
	return Header{None: true, Names: names}, nil
}

// Stated reports whether h leaves nothing to work out.
func (h Header) Stated() bool { return h.None || h.Line > 0 }

// Equal reports whether both say the same.
func (h Header) Equal(other Header) bool {
	return h.Line == other.Line && h.Last == other.Last && h.None == other.None && slices.Equal(h.Names, other.Names)
}

func (h Header) errNoRow() error {
	return fmt.Errorf("header is %d, but that row is empty or past the end; set it to the row that names the columns", h.Line)
}
