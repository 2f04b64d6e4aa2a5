//go:build linux

package cron_test

import (
	"bytes"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// writer is a program that writes records to a file, in pieces.
type writer struct {
	*server
	name  string
	holds bool // it keeps the file open
	seeks bool // it does not open the file for appending, so a hole is left when that is emptied
	file  *os.File
	rest  string // of the record at hand
	token string // of that record; "" if it is of no interest
	// hurry is when the record must be whole, since nobody could tell a longer pause from its end.
	hurry time.Time
}

func (w *writer) open() {
	w.close()
	w.must(os.MkdirAll(filepath.Dir(w.path(w.name)), 0o777))
	var err error
	w.file, err = os.OpenFile(w.path(w.name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	w.must(err)
	if w.seeks {
		w.must(w.file.Close())
		w.file, err = os.OpenFile(w.path(w.name), os.O_WRONLY, 0)
		w.must(err)
		_, err = w.file.Seek(0, io.SeekEnd)
		w.must(err)
	}
}

func (w *writer) close() {
	if w.file != nil {
		w.must(w.file.Close())
	}
	w.file = nil
}

// write writes n more bytes of the record.
func (w *writer) write(n int) {
	if w.file == nil {
		w.open()
	}
	_, err := w.file.WriteString(w.rest[:n])
	w.must(err)
	w.stamp(w.file)
	w.tell("%s gets %q", w.name, w.rest[:n])
	w.hurry = w.now.Add(settle / 2)
	if w.holds && n > 0 && w.rest[n-1] != '\n' {
		w.hurry = w.now.Add(72 * time.Hour)
	} else if w.holds && strings.Contains(strings.TrimSpace(w.rest[:n]), "\n") {
		w.hurry = w.now.Add(50 * time.Minute)
	}
	if w.rest = w.rest[n:]; w.rest == "" && w.token != "" {
		w.truth[w.token]++
		w.token = ""
	}
	if !w.holds {
		w.close()
	}
}

// writeSome may stop in the middle of a line, or between the lines of a trace.
func (w *writer) writeSome() {
	switch lineEnd := strings.LastIndexByte(w.rest[:w.IntN(len(w.rest))], '\n'); {
	case w.chance(60):
		w.write(len(w.rest))
	case lineEnd >= 0 && w.chance(60):
		w.write(lineEnd + 1)
	default:
		w.write(1 + w.IntN(len(w.rest)))
	}
}

func (w *writer) finish() {
	if w.rest != "" {
		w.write(len(w.rest))
	}
}

// stamp gives an open file the server's time, under whatever name it has now.
func (s *server) stamp(f *os.File) {
	s.must(os.Chtimes("/proc/self/fd/"+strconv.Itoa(int(f.Fd())), s.now, s.now))
}

// pass lets time go by. The writers finish what they could not leave for so long.
func (s *server) pass(writers ...*writer) {
	step := []time.Duration{time.Second, 5 * time.Second, 2 * time.Minute, 20 * time.Minute, 9 * time.Hour, 30 * time.Hour}[s.IntN(6)]
	for _, w := range writers {
		if s.now.Add(step + 15*time.Second).After(w.hurry) {
			w.finish()
		}
	}
	s.now = s.now.Add(step)
	s.tell("%v pass", step)
}

// column returns the cells of a ledger's column, and none if there is no ledger.
func (s *server) column(name, column string) (cells []string) {
	rows := s.rows(name)
	for i := 1; i < len(rows); i++ {
		cells = append(cells, rows[i][slices.Index(rows[0], column)])
	}
	return cells
}

func (s *server) rows(name string) [][]string {
	data, err := os.ReadFile(s.path(name))
	if os.IsNotExist(err) {
		return nil
	}
	r := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	if header, _, _ := bytes.Cut(data, []byte("\n")); bytes.Contains(header, []byte(";")) {
		r.Comma = ';'
	}
	rows, err := r.ReadAll()
	s.must(err)
	return rows
}

// saveAgain does to a ledger what a spreadsheet and its user do: it is sorted
// and gains a column, and its dates, separators and line ends are the program's own.
func (s *server) saveAgain(name string) {
	rows := s.rows(name)
	if len(rows) < 2 {
		return
	}
	s.Shuffle(len(rows)-1, func(i, j int) { rows[i+1], rows[j+1] = rows[j+1], rows[i+1] })
	date, notes := slices.Index(rows[0], "date"), slices.Contains(rows[0], "notes")
	for i := range rows {
		if !notes {
			rows[i] = append(rows[i], "notes")
		}
		if date < 0 {
			continue
		}
		if when, err := time.Parse(time.DateTime, rows[i][date]); err == nil {
			rows[i][date] = when.Format("1/2/2006 15:04")
		}
	}
	out := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(out)
	w.Comma, w.UseCRLF = ';', true
	s.must(w.WriteAll(rows))
	s.must(os.WriteFile(s.path(name), out.Bytes(), 0o666))
	s.tell("a spreadsheet saves %s", name)
}

// whileBroken has a ledger in an encoding that cannot be appended to, for the time of do.
func (s *server) whileBroken(name string, do func()) {
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		return
	}
	s.tell("%s is broken", name)
	s.must(os.WriteFile(s.path(name), append([]byte("\xff\xfe"), data...), 0o666))
	do()
	s.must(os.WriteFile(s.path(name), data, 0o666))
}
