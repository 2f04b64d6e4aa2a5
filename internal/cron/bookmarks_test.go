//go:build linux

package cron_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

const collectAll = "input: in\nsteps: [{extract: [message]}, {format: {to: ../all.csv, mode: append}}]"

func entry(message string) string { return "2026-03-01 10:00:00 ERROR " + message + "\n" }

func (s *server) write(name, text string) {
	s.must(os.RemoveAll(s.path(name)))
	s.add(name, text)
}

func TestWhereNoBookmarkHoldsRowsAreCompared(t *testing.T) {
	for name, change := range map[string]func(s *server) string{
		"the ledger is emptied":     func(s *server) string { s.write("all.csv", "message,file\n"); return collectAll },
		"the ledger is deleted":     func(s *server) string { s.must(os.Remove(s.path("all.csv"))); return collectAll },
		"the state is lost":         func(s *server) string { s.must(os.RemoveAll(s.path("state"))); return collectAll },
		"another machine adds rows": func(s *server) string { s.add("all.csv", "c,app.log\n"); return collectAll },
		"the log is trimmed":        func(s *server) string { s.write("in/app.log", entry("b")+entry("c")); return collectAll },
		"the job is edited": func(*server) string {
			return "input: in\nsteps: [{extract: {fields: [message], where: 'true'}}, {format: {to: ../all.csv, mode: append}}]"
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := tempServer(t)
			s.add("in/app.log", entry("a")+entry("b"))
			s.wantQuiet(s.run(s.job("job", collectAll), whole))
			s.add("in/app.log", entry("c"))
			job := s.job("job", change(s))
			s.wantQuiet(s.run(job, whole))
			s.add("in/app.log", entry("c"))
			s.wantQuiet(s.run(job, whole))
			s.truth = map[string]int{"a": 1, "b": 1, "c": 2}
			found := map[string]int{}
			for _, message := range s.column("all.csv", "message") {
				found[message]++
			}
			s.hold("the ledger", found, true)
		})
	}
}

func TestAWiderFilterTakesOldRecordsToo(t *testing.T) {
	s := tempServer(t)
	s.add("in/app.log", entry("a")+entry("b"))
	job := s.job("job", "input: in\ntables: {wanted: wanted.csv}\nsteps: [{extract: {fields: [message], where: 'wanted[message] != nil'}}, {format: {to: ../all.csv, mode: append}}]")
	for _, wanted := range []string{"message\nb\n", "message\nb\na\n"} {
		s.write("wanted.csv", wanted)
		s.wantQuiet(s.run(job, whole))
	}
	s.wantColumn("all.csv", "message", "b", "a")
}

func TestATableThatIsExportedAnewIsNotDoubled(t *testing.T) {
	for ledger, steps := range map[string]string{
		"appended": "[{format: {to: ../appended.csv, mode: append}}]",
		"new":      "[{extract: {new: true}}, {format: {to: ../new.csv, mode: append}}]",
	} {
		s := tempServer(t)
		for _, export := range []string{"id\n1\n2\n", "id\n2\n", "id\n2\n1\n3\n", "\"id\"\r\n\"3\"\r\n\"3\"\r\n\"1\"\r\n"} {
			s.write("in/export.csv", export)
			s.wantQuiet(s.run(s.job("job", "input: in\nsteps: "+steps), whole))
		}
		s.wantColumn(ledger+".csv", "id", "1", "2", "3", "3")
	}
}

func TestTotalsSeeAllRecordsBesideABookmark(t *testing.T) {
	s := tempServer(t)
	job := s.job("job", "input: in\nsteps: [{extract: [message]}, {format: {to: ../all.csv, mode: append}}, group, {format: {to: ../count.csv}}]")
	for _, message := range []string{"a", "b"} {
		s.add("in/app.log", entry(message))
		s.wantQuiet(s.run(job, whole))
	}
	s.wantColumn("count.csv", "count", "2")
}

func TestSplitOutputsHaveBookmarksOfTheirOwn(t *testing.T) {
	s := tempServer(t)
	job := s.job("job", "input: in\nsteps: [{format: {to: '../{region}.csv', mode: append}}]")
	w := &writer{server: s, name: "in/a.csv", holds: true}
	for _, w.rest = range []string{"id,region\n1,EU\n2,U", "S\n1,EU\n"} {
		w.finish()
		s.wantQuiet(s.run(job, whole))
		s.must(os.RemoveAll(s.path("US.csv")))
	}
	w.close()
	s.wantQuiet(s.run(job, whole))
	s.wantColumn("EU.csv", "id", "1", "1")
	s.wantColumn("US.csv", "id", "2")
	s.wantColumn("U.csv", "id")
}

func TestARecordThatGrowsAfterItWasTakenIsReported(t *testing.T) {
	s := tempServer(t)
	job := s.job("job", "input: in\nsteps: [{format: {to: ../all.csv, mode: append}}]")
	for _, text := range []string{"n\n1", "\n12"} {
		s.add("in/a.csv", text)
		s.wantQuiet(s.run(job, whole))
	}
	s.add("in/a.csv", "34\n")
	if notes := s.run(job, whole); len(notes) != 1 || notes[0].Code != "cut_record" || notes[0].Line != 3 {
		s.fatalf("the run says %v", notes)
	}
	s.wantColumn("all.csv", "n", "1", "12", "1234")
}

func TestABookmarkLapsesOnceItsSourceIsLongUnseen(t *testing.T) {
	s := tempServer(t)
	news := s.job("news", "input: in\nsteps: [{extract: {new: true, fields: [message]}}, {format: {to: ../new.csv, mode: append}}]")
	collect := s.job("job", collectAll)
	both := func() { s.wantQuiet(append(s.run(news, whole), s.run(collect, whole)...)) }
	s.add("in/stays.log", entry("stays"))
	s.add("in/away.log", entry("away"))
	both()
	s.must(os.Rename(s.path("in/away.log"), s.path("away.log")))
	for range 4 {
		s.now = s.now.Add(30 * 24 * time.Hour)
		both()
	}
	s.must(os.Rename(s.path("away.log"), s.path("in/away.log")))
	both()
	s.wantColumn("new.csv", "message", "away", "stays", "away")
	s.wantColumn("all.csv", "message", "away", "stays")
}

func TestLogsThatAreAlikeAreNotOne(t *testing.T) {
	s := tempServer(t)
	job := s.job("job", "steps: [{extract: {new: true, fields: [message]}}, {format: {to: ../all.csv, mode: append}}]")
	for _, name := range []string{"web1/app.log", "web2/app.log", "web2/other.log"} {
		s.add(name, entry("a"))
		s.wantQuiet(s.run(job, whole, filepath.Dir(name)))
	}
	s.wantColumn("all.csv", "message", "a", "a", "a")
}

func TestAnEntryThatGainsLinesAfterItWasTakenIsReported(t *testing.T) {
	s := tempServer(t)
	job := s.job("job", "input: in\nsteps: [{extract: {fields: [message], where: level == 'ERROR', enable_warning: false}}, {format: {to: ../all.csv, mode: append}}]")
	s.add("in/a.log", entry("boom"))
	s.wantQuiet(s.run(job, whole))
	s.add("in/a.log", "  at a.b(C.java:1)\n"+entry("next"))
	if notes := s.run(job, whole); len(notes) != 1 || notes[0].Code != "cut_record" || notes[0].Line != 2 {
		s.fatalf("the run says %v", notes)
	}
	s.wantColumn("all.csv", "message", "boom", "next")
}

func TestAMailboxWaitsWhileItIsOpen(t *testing.T) {
	s := tempServer(t)
	job := s.job("job", "input: in\nsteps: [{extract: {new: true, fields: [body]}}, {format: {to: ../all.csv, mode: append}}]")
	w := &writer{server: s, name: "in/a.mbox", holds: true}
	for _, w.rest = range []string{"From ann Sun Mar  1 10:00:00 2026\nFrom: ann@example.com\nSubject: hi\n\nline o", "ne\n"} {
		w.finish()
		s.now = s.now.Add(2 * settle)
		s.wantQuiet(s.run(job, whole))
	}
	w.close()
	s.wantQuiet(s.run(job, whole))
	s.wantColumn("all.csv", "body", "line one")
}

func TestTheDigestKnowsAKindThatLooksLikeAFormula(t *testing.T) {
	s := tempServer(t)
	for range 3 {
		s.add("in/a.log", entry("=== FAILED ===")+entry("-x() failed"))
		s.wantQuiet(s.run(s.jobFile("log-digest"), whole, "in"))
	}
	s.wantColumn("in/error-kinds.csv", "kind", "'-x() failed", "'=== FAILED ===")
}
