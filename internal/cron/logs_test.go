//go:build linux

package cron_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// logger is a writer of log entries.
type logger struct {
	*rotator
	entries int
	last    [2]string // the last entry and its token
}

// nextEntry sometimes repeats the last one, time and all. The header drifts, so that the layout is learned anew.
func (l *logger) nextEntry() {
	if l.last[0] != "" && l.chance(25) {
		l.rest, l.token = l.last[0], l.last[1]
		return
	}
	l.entries++
	level, thread := "INFO", ""
	if l.entries%20 < 12 {
		thread = "[main] "
	}
	message := fmt.Sprintf("<%s %d>", l.name, l.entries)
	if l.chance(60) {
		level = "ERROR"
		if l.chance(40) {
			message += "\n  at shop.Cart.add(Cart.java:12)\n  at shop.Main.run(Main.java:7)\nCaused by: no stock"
		}
		l.token = message
	}
	l.rest = fmt.Sprintf("%s %s %sthe shop says %s\n", l.now.Format(time.DateTime), level, thread, message)
	l.last = [2]string{l.rest, l.token}
}

func (s *server) tokensIn(name string) map[string]int {
	found := map[string]int{}
	for _, message := range s.column(name, "message") {
		found[regexp.MustCompile(`(?s)^[^<]*`).ReplaceAllString(strings.ReplaceAll(message, "\r", ""), "")]++
	}
	return found
}

const newErrors = `
include: ["*.log", "*.log.*", "*.log-*"]
steps:
  - extract: {new: true, fields: [level, message], where: level == "ERROR", enable_warning: false}
  - format: {to: ../new.csv, mode: append}
  - group: {by: [level]}
  - format: {to: ../counts.csv, mode: append}
`

func TestWeeksOfRotatedLogs(t *testing.T) {
	play(t, func(s *server) {
		collect, err := s.app.Library.Find("log-errors")
		s.must(err)
		news := s.job("news", newErrors)
		var loggers []*logger
		var writers []*writer
		for _, name := range []string{"logs/app.log", "logs/web/app.log"} {
			w := &writer{server: s, name: name, holds: s.chance(70), seeks: s.chance(30)}
			w.open()
			loggers, writers = append(loggers, &logger{rotator: newRotator(w)}), append(writers, w)
			if !w.holds {
				w.close()
			}
		}
		check := func(all bool) {
			s.hold("errors.csv", s.tokensIn("logs/errors.csv"), all)
			s.hold("new.csv", s.tokensIn("new.csv"), all)
		}
		for range 300 {
			l := loggers[s.IntN(2)]
			switch n := s.IntN(100); {
			case n < 38 && !l.locked:
				if l.rest == "" {
					l.nextEntry()
				}
				l.writeSome()
			case n < 62 && len(l.calls) > 0:
				l.next()
			case n < 62:
				l.mayRotate()
			case n < 72:
				s.pass(writers...)
			case n < 93:
				s.hurry(writers)
				whole := s.runAnyhow(collect, "logs")
				whole = s.runAnyhow(news, "logs") && whole
				for _, l := range loggers {
					l.seenSinceOldest = l.seenSinceOldest || whole && len(l.calls) == 0
				}
				check(false)
			case n < 96:
				// What is undone must be taken again before its log can go.
				job := []int{0, 1}[s.IntN(2)]
				s.hurry(writers)
				s.undo([]string{collect.Name, news.Name}[job])
				s.wantQuiet(s.run(collect, whole, "logs"))
				s.wantQuiet(s.run(news, whole, "logs"))
			case n < 98:
				s.saveAgain([]string{"logs/errors.csv", "new.csv"}[s.IntN(2)])
			default:
				s.hurry(writers)
				s.whileBroken("counts.csv", func() { s.run(news, whole, "logs") })
			}
		}
		for _, l := range loggers {
			for len(l.calls) > 0 {
				l.next()
			}
			if l.rest != "" { // The program dies before its last line break.
				l.rest = strings.TrimSuffix(l.rest, "\n")
				l.write(len(l.rest))
			}
			l.close()
		}
		s.now = s.now.Add(2 * settle)
		s.wantQuiet(s.run(collect, whole, "logs"))
		s.wantQuiet(s.run(news, whole, "logs"))
		check(true)
		counted := 0
		for _, cell := range s.column("counts.csv", "count") {
			n, _ := strconv.Atoi(cell)
			counted += n
		}
		if rows := len(s.column("new.csv", "message")); counted != rows {
			s.fatalf("the counts come to %d, and there are %d errors", counted, rows)
		}
	})
}

// hurry has the writers finish whose pause would soon be too long.
func (s *server) hurry(writers []*writer) {
	for _, w := range writers {
		if s.now.Add(10 * time.Second).After(w.hurry) {
			w.finish()
		}
	}
}

// mayRotate leaves out one case that nobody could tell from a copy: a log that is emptied, and then gets all its old text again.
func (l *logger) mayRotate() {
	text, err := os.ReadFile(l.path(l.name))
	differ := len(slices.Compact(regexp.MustCompile(`<.*>`).FindAllString(string(text), -1))) > 1
	if err == nil && l.chance(50) && (differ || l.how == "create" && !l.compress) {
		l.begin()
	}
}
