package bookmark

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/facts"
	"filemill/pipeline/fsys"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
)

// source is a file that is being followed.
type source struct {
	f       *tree.File
	reading *facts.Reading // nil if only its identity matters
	err     error

	file, stamp    uint64
	path, kin      string
	rotated, empty bool
	modified       time.Time
	born           time.Time // zero if the disk does not say
	shape                    // once it has been probed
	held           []*mark   // whose text it starts with, the furthest first

	mark      *mark   // the one that it continues
	unchanged bool    // it is as it was when that mark was set
	before    *mark   // if it has no mark: that of a file whose rows it may repeat; see predecessor
	original  *source // the file of which it is a copy that rotation has made
	ends      codec.Ends
	waits     bool        // none of it is taken in this run
	to        codec.Place // how far it is taken
}

// shape is what the start of a file shows.
type shape struct {
	grows, log, packed bool
	head               uint64
}

// identify notes what the name and the stamp say of the file, without reading it.
func (s *source) identify() error {
	content := s.f.Source.Content()
	s.kin, s.rotated = naming.Kin(s.f.Source.Name())
	stamp, err := content.Stat()
	if err != nil {
		return err
	}
	content.Pin()
	s.path, s.file, s.empty = s.f.Source.Path(), content.Identity(), stamp.Size == 0
	s.modified = time.Unix(0, stamp.Modified)
	s.born, err = content.Born()
	changed := stamp.Changed
	if s.rotated { // Each rotation renames it, and nothing writes to it.
		changed = 0
	}
	state, _ := binary.Append(nil, binary.LittleEndian, []int64{stamp.Size, stamp.Modified, changed}) // Numbers always fit.
	s.stamp = xxh3.HashSeed(state, s.file)
	return err
}

// open returns nil unless the file grows at its end.
func (s *source) open(c *step.Context) (*codec.Growing, error) {
	if s.reading == nil || s.f.IsDir() {
		return nil, nil
	}
	in, err := c.Input(s.reading.Content, s.reading.Name)
	if err != nil || in.Size == 0 {
		return nil, err
	}
	g, err := codec.OpenGrowing(in, *s.reading.Options, s.reading.ByLine)
	if g != nil {
		s.shape = shape{grows: true, log: g.Log, packed: g.Packed, head: g.Head}
	}
	return g, err
}

// scanned is what a session remembers of a file's ends.
type scanned struct {
	shape
	ends  codec.Ends
	grown bool
}

// memory is what following has learned, for the later passes and for the other outputs.
type memory struct {
	scans  step.Memo[scanned]
	uses   step.Memo[step.Use]
	undone step.Memo[[]time.Time] // by an output's path
	began  facts.Lazy[time.Time]
}

// scan finds the ends of the text that follows from, which may be nil. grown
// says that from's last record has become longer, and is read again.
func (s *source) scan(c *step.Context, from *mark) (grown bool, err error) {
	var at, line codec.Place
	if from != nil {
		at, line = from.at, from.line
	}
	key := step.KeyOf(struct {
		content uint64
		name    string
		reading uint64
		at      codec.Place
	}{s.reading.Content.ID, s.reading.Name, s.reading.Key, at})
	found, err := step.Shared[memory](c.Session).scans.Get(key, func() (found scanned, err error) {
		g, err := s.open(c)
		if g == nil {
			return found, err
		}
		found.ends, err = g.Ends(c.Ctx, at, at != line)
		if found.grown = errors.Is(err, codec.ErrGrown); found.grown {
			found.ends, err = g.Ends(c.Ctx, line, false)
		}
		found.shape = s.shape
		return found, err
	})
	s.shape, s.ends = found.shape, found.ends
	return found.grown, err
}

// patience is how long a quiet program gets to finish a log's last entry.
const patience = time.Hour

// mayGoOn reports whether the file's last record may not be whole yet.
func (s *source) mayGoOn(c *step.Context) bool {
	if s.packed || s.ends.Entry == s.ends.All {
		return false
	}
	cut := s.ends.Line != s.ends.All
	began, _ := step.Shared[memory](c.Session).began.Get(func() (time.Time, error) { return c.Clock(), nil })
	if s.log && cut && began.Sub(s.modified).Abs() < c.Settle { // A fresh log that ends in mid-line is surely still being written.
		return true
	}
	switch use := s.use(c); {
	case use.Writing:
		return true
	case use.Writers == fsys.Open:
		return cut || s.ends.Traces && use.Quiet < patience
	default:
		return use.Writers == fsys.Untold && s.log && cut && use.Quiet < patience
	}
}

// isMailInUse reports whether the file is a mailbox whose last message may not be whole yet.
func (s *source) isMailInUse(c *step.Context) bool {
	in, err := c.Input(s.reading.Content, s.reading.Name)
	if err != nil || s.empty {
		return false
	}
	format, _ := codec.FormatOf(in, *s.reading.Options) // Reading it meets the error again.
	return format == codec.Email && s.use(c).Busy()
}

// use gives the same answer all through the session, so that every step stops at the same record.
func (s *source) use(c *step.Context) step.Use {
	use, _ := step.Shared[memory](c.Session).uses.Get(s.f.Source.Content().ID, func() (step.Use, error) { return c.UseOf(s.f), nil })
	return use
}

// isIntact reports whether a log still has the text that was read of it. It may have been emptied and begun again meanwhile.
func (s *source) isIntact(c *step.Context) bool {
	if s.unchanged || !s.log || s.packed || s.original != nil || s.to.Offset == 0 || c.Rehearsing() {
		return true
	}
	g, _ := s.open(c)
	if g == nil {
		return false
	}
	holds, err := g.Holds([]codec.Place{s.to})
	return err == nil && holds[0]
}

// span returns the records that are to be read, or nil for all of a file that does not grow at its end.
func (s *source) span() *stream.Span {
	switch {
	case s.original != nil:
		return &stream.Span{}
	case !s.grows:
		return nil
	default:
		return &stream.Span{From: s.ends.From, To: s.to.Position}
	}
}

// next returns the mark that the file has once the run is applied, or nil if nothing of it is taken.
func (s *source) next(c *step.Context, today int64) *mark {
	path, gone := s.f.Final().Path(), c.Fate(s.f).Leaves
	if s.unchanged {
		m := *s.mark
		m.path, m.gone, m.seen = path, gone, today
		return &m
	}
	if s.empty || s.grows && s.to.Offset == 0 {
		return nil
	}
	m := mark{file: s.file, path: path, gone: gone, seen: today, head: s.head, at: s.to, line: s.to}
	if s.original != nil {
		m.copyOf = s.original.file
	}
	if s.to == s.ends.All {
		m.stamp, m.line = s.stamp, s.ends.Line
	}
	if s.mark != nil && s.to.Position == s.mark.at.Position { // No line has been added to a cut one.
		m.line = s.mark.line
	}
	return &m
}

// Whole returns the records of a file that are sure to have their line break, or nil for all.
func Whole(c *step.Context, f *tree.File, reading *facts.Reading) *stream.Span {
	s := &source{f: f, reading: reading}
	if reading == nil || !f.Source.OnDisk() || s.identify() != nil {
		return nil
	}
	if _, err := s.scan(c, nil); err != nil || s.ends.Line == s.ends.All || !s.mayGoOn(c) {
		return nil // Whoever reads the records meets the error again.
	}
	return &stream.Span{To: s.ends.Line.Position}
}
