package apply

import (
	"context"
	"time"

	"filemill/pipeline/plan"
	"filemill/pipeline/plan/wire"
)

// manyOps is the size from which a run gets totals. A smaller journal is quickly read.
const manyOps = 1000

// totals are what History shows of a large run, so that its journal need not be
// decoded. They only save work: they count while the journal has the bytes that they were made from.
type totals struct {
	journal  plan.Sum
	run      Run      // as journal.describe returns it
	holdings []string // those outside the state folder, which may be moved
}

func (m *totals) code(c *wire.Coder) {
	c.Raw(m.journal[:])
	c.Text(&m.run.Job)
	wire.List(c, &m.run.Inputs, c.Text)
	start := m.run.Time.UnixNano()
	wire.Int(c, &start)
	m.run.Time = time.Unix(0, start)
	wire.Int(c, &m.run.Changes)
	c.Text((*string)(&m.run.Status))
	c.Text(&m.run.Undoes)
	wire.Int(c, &m.run.Exit)
	wire.List(c, &m.holdings, c.Path)
}

// keepTotals stores the totals of a run in runs/, whose journal has been flushed. History does without them if that fails.
func (s *State) keepTotals(j *journal) {
	if len(j.ops) < manyOps {
		return
	}
	if sum, err := s.digest(context.Background(), s.path(runsDir, j.id)); err == nil {
		m := totals{journal: sum, run: j.describe(), holdings: s.holdings(j.id, j)[1:]}
		_ = s.writeStored(s.path(totalsDir, j.id), "totals", m.code)
	}
}

// totalled returns a run and its holding folders, if it has totals that fit its journal.
func (s *State) totalled(dir, id string) (run Run, holdings []string, ok bool) {
	m := totals{run: Run{ID: id}}
	if ok, _ = s.readStored(s.path(totalsDir, id), "totals", m.code); !ok {
		return run, nil, false
	}
	sum, err := s.digest(context.Background(), s.path(dir, id))
	return m.run, append(s.holdings(id, nil), m.holdings...), err == nil && sum == m.journal
}
