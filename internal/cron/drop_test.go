//go:build linux

package cron_test

import (
	"fmt"
	"os"
	"testing"
)

// uploader writes small tables under one name, whose rows often equal earlier ones.
type uploader struct {
	*writer
	rows int // that the upload at hand still lacks
}

func (u *uploader) step(stays bool) {
	_, err := os.Stat(u.path(u.name))
	switch {
	case u.rest != "":
		u.writeSome()
	case u.rows > 0 || stays && err == nil:
		u.rows--
		u.token = fmt.Sprintf("%d.%d", 1000+u.IntN(3), 56)
		u.rest = fmt.Sprintf("\"two\nlines\",%s\n", u.token)
		u.writeSome()
	case u.file != nil:
		u.close()
	case err != nil:
		u.rest, u.rows = "note,amount\n", 1+u.IntN(3)
		u.writeSome()
	}
}

func TestWeeksOfUploads(t *testing.T) {
	play(t, func(s *server) {
		then := []string{"- trash: true", "- rename: ../done/", ""}[s.IntN(3)]
		columns := []string{"", ", columns: [amount]", ", sort: [amount]"}[s.IntN(3)]
		job := s.job("drop", "input: drop\nsteps:\n- format: {to: ../ledger.csv, mode: append"+columns+"}\n"+then)
		s.must(os.Mkdir(s.path("drop"), 0o777))
		uploaders := []*uploader{{writer: &writer{server: s, name: "drop/export.csv", holds: true}}, {writer: &writer{server: s, name: "drop/b.csv", holds: true}}}
		found := func() map[string]int {
			amounts := map[string]int{}
			for _, amount := range s.column("ledger.csv", "amount") {
				amounts[amount]++
			}
			return amounts
		}
		for range 250 {
			switch n := s.IntN(100); {
			case n < 55:
				uploaders[s.IntN(2)].step(then == "")
			case n < 70:
				s.pass(uploaders[0].writer, uploaders[1].writer)
			case n < 92:
				s.runAnyhow(job)
				s.hold("the ledger", found(), false)
			case n < 94: // So the names there are used again too.
				s.must(os.RemoveAll(s.path("done")))
			case n < 97:
				s.undo(job.Name)
			default:
				s.saveAgain("ledger.csv")
			}
		}
		for _, u := range uploaders {
			u.finish()
			u.close()
		}
		s.now = s.now.Add(2 * settle)
		s.wantQuiet(s.run(job, whole))
		s.hold("the ledger", found(), true)
	})
}
