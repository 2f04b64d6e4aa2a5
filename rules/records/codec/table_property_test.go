package codec

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"filemill/rules/records/stream"
)

// randomGrid returns rows as people lay them out: titles, gaps, comments, a header or none,
// and rows of any width. No two filled cells are the same, except in a repeated header.
func randomGrid(r *rand.Rand) (grid [][]string) {
	n := 100
	cell := func(shapes ...string) string {
		n++
		return strings.ReplaceAll(shapes[r.IntN(len(shapes))], "N", strconv.Itoa(n))
	}
	line := func(width int, shapes ...string) (cells []string) {
		for range width {
			cells = append(cells, cell(shapes...))
		}
		return cells
	}
	width := 1 + r.IntN(4)
	header := line(width, "hNx", "hNx", "hNx", "")
	data := [][]string{{"N.5"}, {"wNx"}, {"wNx", "N.5", ""}, {"wNx", "wNx, more", `wNx"`, "#wNx", "2N-01-02"}}[r.IntN(4)]
	for i, headerAt := 0, r.IntN(4); i < 2+r.IntN(12)+i/2; i++ {
		switch pick := r.IntN(14); {
		case i == headerAt && pick > 2, pick == 0:
			grid = append(grid, header)
		case pick == 1:
			grid = append(grid, nil)
		case pick == 2:
			grid = append(grid, line(1, "# cNx"))
		case pick == 3, i < headerAt && pick < 10:
			grid = append(grid, append(line(1, "tNx"), make([]string, r.IntN(2)*(width-1))...))
		case pick == 4:
			grid = append(grid, line(1+r.IntN(5), data...))
		default:
			grid = append(grid, line(width, data...))
		}
	}
	return grid
}

var namedLines = regexp.MustCompile(`line (\d+) \(|lines (\d+) to (\d+) \(`)

// isNamed reports whether the messages say that the line, whose first cell is given, is left out.
func isNamed(messages string, line int, first string) bool {
	for _, m := range namedLines.FindAllStringSubmatch(messages, -1) {
		from, _ := strconv.Atoi(m[1] + m[2])
		to, _ := strconv.Atoi(m[1] + m[3])
		if from <= line && line <= to {
			return true
		}
	}
	return strings.HasPrefix(first, "#") && strings.Contains(messages, "lines that start with # are left out")
}

func TestEveryCellIsReadOrNamed(t *testing.T) {
	tooLong := 0 // the tables that are refused for a row with more cells than the header
	r, read := rand.New(rand.NewPCG(14, 1)), 0
	const tries = 4000
	for i := range tries {
		grid := randomGrid(r)
		var text strings.Builder
		separator := string(",;\t"[r.IntN(3)])
		for _, cells := range grid {
			text.WriteString(strings.Join(cells, separator) + "\n")
		}
		in := input("a.csv", text.String())
		if i%8 == 0 {
			in = input("a.xlsx", book(sheetOf(grid...)))
		}
		messages := ""
		o := Options{chunkSize: r.IntN(30), Warn: func(_, message string) { messages += message + "\n" }}
		o.Header.None = r.IntN(6) == 0
		file, err := Open(t.Context(), in, o)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("%q fails with no place: %v", text.String(), err)
			}
			continue
		}
		names := ""
		all, err := records(in, o, stream.Sink{Start: func(h stream.Header) error { names = fmt.Sprint(h.Schema.Names); return nil }})
		if err != nil && file.Format != XLSX && strings.Contains(err.Error(), "cells and the table") {
			tooLong++
			continue
		} else if err != nil {
			t.Fatalf("%s %q: %v", file.Format, text.String(), err)
		}
		read++
		held := map[int]string{}
		for _, record := range all {
			held[record.Line] = fmt.Sprint(record.Values)
		}
		for at, cells := range grid {
			// An unquoted comma may part a cell, so its words are looked for one by one.
			words := strings.FieldsFunc(strings.Join(cells, " "), func(c rune) bool { return c == ' ' || c == ',' })
			lost := slices.IndexFunc(words, func(w string) bool { return !strings.Contains(held[at+1], w) && !strings.Contains(names, w) })
			if lost >= 0 && !isNamed(messages, at+1, cells[0]) {
				t.Fatalf("%s %q loses %s of line %d:\n%s\n%s", file.Format, text.String(), words[lost], at+1, show(all), messages)
			}
		}
	}
	if read < tries*85/100 || read < (tries-tooLong)*9/10 {
		t.Errorf("only %d of %d tables were read", read, tries)
	}
}
