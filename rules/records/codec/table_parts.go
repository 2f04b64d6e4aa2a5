package codec

// findParts looks for further headers among the records. The same header starts
// another part of the table, whose title is left out. A different one starts another table.
// It returns the titles, described for a warning.
func (f *file) findParts(t *table, rows []row, titleRows int) (titles []string, err error) {
	for i, r := range rows {
		if r.width() < 2 {
			continue
		}
		top := titleStart(rows, i)
		switch {
		case len(t.headings) > 0 && repeats(r.cells, t.headings[0]):
			if top == i { // With no gap to tell it by, the title is at most as long as the table's first.
				for top > max(0, i-titleRows) && rows[top-1].width() == 1 {
					top--
				}
			}
			for _, title := range rows[top:i] {
				t.titles, t.titled = append(t.titles, title.line), true
			}
			if top < i {
				titles = append(titles, describe(rows[top:i]))
			}
		case !f.Header.Stated() && startsAnotherTable(rows, top, i):
			return nil, errAnotherTable(r.line, t.stated)
		}
	}
	t.titled = t.titled && !f.Header.Stated()
	return titles, nil
}

// startsAnotherTable reports whether rows[i], whose title starts at rows[top], follows a gap,
// names the columns of the rows right below it, and is no record of the table above.
func startsAnotherTable(rows []row, top, i int) bool {
	r, above, below := rows[i], rows[:top], rows[i+1:]
	if top == 0 || !rows[top].apart || len(below) == 0 || below[0].apart {
		return false
	}
	return readsAsNames(r) && headsRows(r, below) && (wordsOverData(r, above) > 0 || !recurs(r, above))
}

// titleStart returns the first row of the title above rows[i], or i if there is none.
// A title is a few rows of one cell, after a gap or with no separators.
func titleStart(rows []row, i int) int {
	top := i
	for at := i - 1; at >= max(0, i-3) && rows[at].width() == 1; at-- {
		if rows[at].apart || len(rows[at].cells) == 1 {
			top = at
		}
	}
	return top
}

// headsRows reports whether r is a header for the rows: it has a name over each column of data.
// A record with some values missing has not.
func headsRows(r row, rows []row) bool {
	for i := range r.cells {
		if usualKind(rows, i) > word && kindOf(r.at(i)) == blank {
			return false
		}
	}
	return wordsOverData(r, rows) > 0
}

// tableAbove returns the header of a table among the rows that would be left out as a title, or -1.
// Two columns may as well be labels with their values, unless the first holds data too.
func tableAbove(rows []row) int {
	for i := range max(0, len(rows)-2) {
		r, below := rows[i], rows[i+1:]
		if readsAsNames(r) && below[0].width() == r.width() && below[1].width() == r.width() && headsRows(r, below) &&
			(r.filled() > 2 || r.filled() == 2 && wordsOverData(r, below) == 2) {
			return i
		}
	}
	return -1
}

func errAnotherTable(line int, first string) error {
	return atLine(line, "another table starts here, with other columns; split the file, or set header: %d to read from here, or header: %s to read it as rows of the first", line, first)
}
