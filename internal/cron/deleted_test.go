//go:build linux

package cron_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func (s *server) text(name string) string {
	data, _ := os.ReadFile(s.path(name)) // A file that is not there is empty.
	return string(data)
}

// deleteRow takes the lines that hold token out of a ledger.
func (s *server) deleteRow(ledger, token string) {
	lines := slices.Collect(strings.Lines(s.text(ledger)))
	s.write(ledger, strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, token) }), ""))
}

func TestADeletedRowStaysOut(t *testing.T) {
	const collect = "input: in\nsteps: [{extract: [date, message]}, {format: {to: ../all.csv, mode: append}}]"
	at := func(minute int, message string) string {
		return fmt.Sprintf("2026-03-01 10:%02d:00 ERROR %s\n", minute, message)
	}
	for name, c := range map[string]struct {
		runs    [][2]string // the file that grows before each, and by what
		deleted []string
		want    []string
	}{
		"the last of one run":    {[][2]string{{"a.log", at(1, "m1") + at(2, "m2")}}, []string{"m2"}, []string{"m1"}},
		"more than the last run": {[][2]string{{"a.log", at(1, "m1") + at(2, "m2") + at(3, "m3")}, {"a.log", at(4, "m4")}}, []string{"m1", "m2"}, []string{"m3", "m4"}},
		"all of an earlier file": {[][2]string{{"a.log", at(1, "m1")}, {"b.log", at(2, "m2")}}, []string{"m1"}, []string{"m2"}},
		"as a backup would be":   {[][2]string{{"a.log", at(1, "m1")}, {"a.log", at(2, "m2")}}, []string{"m2"}, []string{"m1", "m2"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := tempServer(t)
			job := s.job("job", collect)
			for _, run := range c.runs {
				s.add("in/"+run[0], run[1])
				s.wantQuiet(s.run(job, whole))
			}
			for _, token := range c.deleted {
				s.deleteRow("all.csv", token)
			}
			s.add("in/a.log", at(9, "m9"))
			notes := s.run(job, whole)
			if said := len(notes) == 1 && notes[0].Code == "rows_deleted"; said == slices.Contains(c.want, c.deleted[0]) {
				s.fatalf("the run says %v", notes)
			}
			s.write("all.csv", strings.Replace(s.text("all.csv"), "m9", "edited", 1))
			s.wantQuiet(s.run(job, whole))
			s.wantColumn("all.csv", "message", append(c.want, "edited")...)
		})
	}
}

// Whatever is deleted, restored or undone, a run leaves out only rows that were deleted one by one. It doubles none, unless
// it is given the backup of an undone run in which added and deleted rows cancel out: that looks like an edit.
func TestNoRestoredLedgerLosesARecord(t *testing.T) {
	play(t, func(s *server) {
		fields := []string{"[date, message]", "[message]", "[level, message]"}[s.IntN(3)]
		job := s.job("job", "input: in\nsteps: [{extract: "+fields+"}, {format: {to: ../all.csv, mode: append}}]")
		var tokens []string
		backups, deleted := []string{""}, map[string]bool{}
		undone, mayDouble := false, false
		grow := func() {
			tokens = append(tokens, fmt.Sprintf("m%03d", len(tokens)))
			s.add(fmt.Sprintf("in/%c.log", 'a'+s.IntN(3)), fmt.Sprintf("2026-03-01 10:%02d:00 ERROR %s\n", len(tokens)/3, tokens[len(tokens)-1]))
		}
		grow()
		for range 80 {
			switch s.IntN(12) {
			case 0, 1, 2, 3:
				grow()
			case 4:
				token := tokens[s.IntN(len(tokens))]
				if strings.Contains(s.text("all.csv"), token) {
					deleted[token] = true
					s.deleteRow("all.csv", token)
				}
			case 5:
				s.write("all.csv", backups[len(backups)-1-s.IntN(min(len(backups), 4))])
				mayDouble = mayDouble || undone && len(deleted) > 0
			case 6:
				s.undo("job")
				undone = true
			default:
				s.run(job, whole)
				ledger := s.text("all.csv")
				backups = append(backups, ledger)
				for _, token := range tokens {
					if n := strings.Count(ledger, token); n > 1 && !mayDouble || n == 0 && !deleted[token] {
						s.fatalf("the ledger has %s %d times", token, n)
					}
				}
			}
		}
	})
}
