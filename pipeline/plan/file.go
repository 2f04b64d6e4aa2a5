package plan

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"filemill/pipeline/plan/wire"
)

const (
	fileVersion = 2
	// maxTable bounds a saved plan without its content: some millions of changes.
	maxTable = 512 << 20
)

var errTooLarge = fmt.Errorf("its list of changes is over %d MB: run the job on fewer files at a time", maxTable>>20)

// Save writes the plan with its content, for Load.
func (p *Plan) Save(w io.Writer) error {
	if err := p.checkSaved(); err != nil {
		return err
	}
	var table wire.Coder
	if p.code(&table, fileVersion); len(table.Bytes()) > maxTable {
		return errTooLarge
	}
	out := bufio.NewWriter(w)
	if _, err := out.Write(wire.AppendFrame(wire.Magic("plan", fileVersion), table.Bytes())); err != nil {
		return err
	}
	for i := range p.Ops {
		if content := p.Ops[i].Content; content != nil {
			if _, err := io.CopyN(out, content.Open(), content.Size); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// Load reads a saved plan, from any source, and checks its form and checksums.
// The plan reads its content from r, which must stay open while it is in use.
func Load(r io.ReaderAt, size int64) (*Plan, error) {
	p, err := load(r, size)
	if errors.Is(err, wire.ErrDamaged) {
		return nil, fmt.Errorf("%w: save the plan again", err)
	}
	return p, err
}

func load(r io.ReaderAt, size int64) (*Plan, error) {
	table, version, end, err := readTable(r, size)
	if err != nil {
		return nil, err
	}
	p, c := new(Plan), wire.Reader(table)
	if p.code(c, version); c.Err() != nil {
		return nil, c.Err()
	}
	if err := p.checkSaved(); err != nil {
		return nil, err
	}
	return p, p.attachContent(r, end, size)
}

func readTable(r io.ReaderAt, size int64) (table []byte, version int, end int64, err error) {
	start, err := io.ReadAll(io.NewSectionReader(r, 0, min(size, 64)))
	if err != nil {
		return nil, 0, 0, err
	}
	head, version, err := wire.CutMagic(start, "plan", fileVersion)
	if err != nil {
		return nil, 0, 0, err
	}
	offset := int64(len(start) - len(head))
	length, ok := wire.FrameSize(head)
	if length > maxTable+wire.HeadSize {
		return nil, 0, 0, errTooLarge
	}
	if !ok || length > size-offset {
		return nil, 0, 0, wire.ErrDamaged
	}
	frame := make([]byte, length)
	if _, err := io.ReadFull(io.NewSectionReader(r, offset, length), frame); err != nil {
		return nil, 0, 0, err
	}
	if table, _, ok = wire.CutFrame(frame); !ok {
		return nil, 0, 0, wire.ErrDamaged
	}
	return table, version, offset + length, nil
}

func (p *Plan) attachContent(r io.ReaderAt, offset, size int64) error {
	for i := range p.Ops {
		content := p.Ops[i].Content
		if content == nil {
			continue
		}
		if content.Size < 0 || content.Size > size-offset {
			return wire.ErrDamaged
		}
		found, err := ContentAt(io.NewSectionReader(r, offset, content.Size), content.Size)
		if err != nil {
			return err
		}
		if found.Sum != content.Sum {
			return wire.ErrDamaged
		}
		content.parts = found.parts
		content.Mode &= fs.ModePerm
		offset += content.Size
	}
	if offset != size {
		return wire.ErrDamaged
	}
	return nil
}

func (p *Plan) code(c *wire.Coder, version int) {
	c.Text(&p.Job)
	wire.List(c, &p.Inputs, c.Text)
	codeTime(c, &p.Made)
	c.Text(&p.Undoes)
	wire.List(c, &p.Ops, func(o *Op) { o.code(c, version) })
	wire.List(c, &p.Folders, c.Text)
	wire.List(c, &p.Prune, c.Text)
	wire.List(c, &p.Notes, func(n *Note) { CodeNote(c, n) })
	s, m := &p.Stats, &p.Stats.Model
	for _, n := range []*int{&s.Files, &s.Blocked, &m.Calls, &m.CacheHits, &m.TokensIn, &m.TokensOut, &m.Truncated} {
		wire.Int(c, n)
	}
	for _, n := range []*int64{&s.Records, &m.CharsRead, &m.CharsSent} {
		wire.Int(c, n)
	}
	if version > 1 {
		wire.List(c, &p.Books, func(b *Book) { b.Code(c) })
		wire.List(c, &p.Kept, func(k *Kept) {
			c.Text(&k.Path)
			c.Text(&k.Why)
			wire.Optional(c, &k.Was, func(s *Stamp) { s.Code(c) })
		})
	}
}

// CodeNote writes or reads a note.
func CodeNote(c *wire.Coder, n *Note) {
	wire.Int(c, &n.Level)
	c.Require(n.Level <= Failed)
	c.Text(&n.Code)
	c.Text(&n.Path)
	wire.Int(c, &n.Line)
	c.Text(&n.Message)
}

func (p *Path) codeWhole(c *wire.Coder) {
	whole := p.String()
	c.Text(&whole)
	*p = PathOf(whole)
}

func (o *Op) code(c *wire.Coder, version int) {
	wire.Int(c, &o.Kind)
	wire.Int(c, &o.Pack)
	c.Flags(&o.Unpack, &o.Append, &o.Hold, &o.InPlace, &o.Fed, &o.Delete)
	if o.Delete {
		wire.Int(c, &o.Grace)
	}
	o.From.codeWhole(c)
	o.To.codeWhole(c)
	wire.Optional(c, &o.Was, func(s *Stamp) { s.Code(c) })
	wire.Optional(c, &o.Content, func(content *Content) {
		wire.Int(c, &content.Size)
		c.Raw(content.Sum[:])
		wire.Int(c, &content.Mode)
		codeTime(c, &content.Modified)
		if version > 1 {
			c.Flags(&content.Link)
			c.Text(&content.Origin)
		}
	})
	c.Text(&o.Keeper)
	wire.List(c, &o.Needs, func(n *int) { wire.Int(c, n) })
	wire.Int(c, &o.Reverts)
}

// Code writes or reads the stamp.
func (s *Stamp) Code(c *wire.Coder) {
	wire.Int(c, &s.Size)
	wire.Int(c, &s.Modified)
	wire.Int(c, &s.Changed)
	wire.Int(c, &s.Device)
	wire.Int(c, &s.Inode)
	wire.Int(c, &s.Mode)
	wire.Int(c, &s.Links)
	wire.Int(c, &s.Owner)
}

func codeTime(c *wire.Coder, t *time.Time) {
	seconds, nanos := t.Unix(), int64(t.Nanosecond())
	wire.Int(c, &seconds)
	wire.Int(c, &nanos)
	if read := time.Unix(seconds, nanos); !read.Equal(*t) {
		*t = read
	}
}
