package apply

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/plan"
	"filemill/pipeline/plan/wire"
)

// record is the kind of one entry of a journal.
type record uint8

const (
	beginRecord   record = iota + 1 // the whole plan, without content
	batchRecord                     // hops about to be made
	outcomeRecord                   // what became of them
	woundRecord                     // no hop follows: temporary names may go
	endRecord
	undoneRecord // which ops have been taken back since
)

// folder is one that a run makes or prunes.
type folder struct {
	path   string
	mode   fs.FileMode
	listed bool // it stays even if nothing lands in it
	own    bool // it is for held files
	staged bool // it is filled under a temporary name: see stagedFolder
	done   bool
}

// code writes a record from the journal's state, or reads one into it.
func (j *journal) code(c *wire.Coder, kind record) {
	wire.Int(c, &kind)
	if !c.Require((kind == beginRecord) != j.begun) {
		return
	}
	switch kind {
	case beginRecord:
		j.codeBegin(c)
		j.begun = true
	case batchRecord:
		j.codeBatch(c)
	case outcomeRecord:
		for i := range j.batch {
			wire.Int(c, &j.ops[j.batch[i].op].progress)
		}
		j.batch = nil
	case woundRecord:
		c.Flags(&j.interrupted)
		j.wound = true
	case endRecord:
		for _, folders := range [][]folder{j.made, j.prune} {
			for i := range folders {
				c.Flags(&folders[i].done)
			}
		}
		j.ended = true
	case undoneRecord:
		c.Flags(&j.undoEnded)
		for i := range j.ops {
			c.Flags(&j.ops[i].undone)
		}
		for _, b := range j.books {
			for i := range b.undone {
				c.Flags(&b.undone[i])
			}
		}
	default:
		c.Require(false)
	}
}

func (j *journal) codeBegin(c *wire.Coder) {
	c.Text(&j.token)
	c.Text(&j.job)
	wire.List(c, &j.inputs, c.Text)
	wire.Int(c, &j.time)
	c.Text(&j.undoes)
	c.Require(!strings.ContainsAny(j.token, `/\`) && (j.undoes == "" || IsRunID(j.undoes)))
	j.codeOps(c)
	for _, folders := range []*[]folder{&j.made, &j.prune} {
		wire.List(c, folders, func(f *folder) {
			c.Path(&f.path)
			wire.Int(c, &f.mode)
			c.Flags(&f.listed, &f.own, &f.staged)
		})
	}
	for i := range j.ops {
		o := &j.ops[i]
		c.Require(j.isOp(o.blocker) && j.isOp(o.taker) && j.isOp(o.rewrite))
	}
	if j.version > 1 {
		c.Flags(&j.hadErrors)
		wire.List(c, &j.books, func(b *book) {
			b.Code(c)
			c.Require(b.Check(len(j.ops)) == nil)
			b.undone = make([]bool, len(b.Moves))
		})
	}
}

func (j *journal) codeOps(c *wire.Coder) {
	const leastBytes = 20 // of an op
	count := c.Count(len(j.ops), leastBytes)
	if !c.Reading() {
		c.Items(count, func(i int) { j.ops[i].code(c, false) })
		return
	}
	plan.MakeRoom(count)
	j.ops = make([]op, count)
	if j.brief {
		rename, noStamp := &plan.Op{Kind: plan.Move}, new(plan.Stamp)
		next := op{Op: new(plan.Op), was: new(plan.Stamp)}
		c.Items(count, func(i int) {
			next.code(c, true)
			if j.ops[i] = next; next.isPlainRename() {
				j.ops[i].Op, j.ops[i].was = rename, noStamp
			} else {
				next = op{Op: new(plan.Op), was: new(plan.Stamp)}
			}
		})
		return
	}
	stamps := make([]plan.Stamp, count)
	j.planned = make([]plan.Op, count)
	c.Items(count, func(i int) {
		j.ops[i].Op, j.ops[i].was = &j.planned[i], &stamps[i]
		j.ops[i].code(c, false)
	})
}

func (j *journal) isOp(i int32) bool { return none <= i && int(i) < len(j.ops) }

// code writes or reads the op. In brief, the names of a Move are passed over.
func (o *op) code(c *wire.Coder, brief bool) {
	wire.Int(c, &o.Kind)
	wire.Int(c, &o.Pack)
	c.Require(plan.Move <= o.Kind && o.Kind <= plan.Trash && o.Pack <= plan.Zstd)
	c.Flags(&o.Unpack, &o.Append, &o.Hold, &o.ours, &o.InPlace, &o.Fed, &o.Delete)
	if o.Delete {
		wire.Int(c, &o.Grace)
	}
	if brief && o.Kind == plan.Move {
		c.SkipPath()
		c.SkipPath()
	} else {
		o.From.Code(c)
		o.To.Code(c)
	}
	o.was.Code(c)
	for _, index := range [...]*int32{&o.blocker, &o.taker, &o.rewrite} {
		wire.Int(c, index)
	}
	wire.Int(c, &o.Reverts)
	wire.Optional(c, &o.extra, func(x *extra) {
		c.Path(&x.info)
		wire.List(c, &x.carried, func(e *entry) { e.code(c) })
	})
}

func (j *journal) codeBatch(c *wire.Coder) {
	const leastBytes = 4 // of a hop
	count := c.Count(len(j.batch), leastBytes)
	if c.Reading() {
		j.batch = slices.Grow([]hop(nil), count)[:count]
	}
	c.Items(count, func(i int) { j.codeHop(c, &j.batch[i]) })
}

func (j *journal) codeHop(c *wire.Coder, h *hop) {
	wire.Int(c, &h.op)
	wire.Int(c, &h.kind)
	wire.Int(c, &h.link)
	c.Flags(&h.back)
	if !c.Require(h.op != none && j.isOp(h.op) && h.kind <= rescueHop) {
		return
	}
	if h.kind == publishHop || h.kind == swapHop {
		x := j.ops[h.op].needExtra()
		x.fresh.Code(c)
		c.Raw(x.sum[:])
	}
}

func (e *entry) code(c *wire.Coder) {
	c.Path(&e.path)
	c.Raw(e.Sum[:])
	c.Text(&e.Job)
	c.Flags(&e.Generated)
	wire.List(c, &e.versions, func(name *string) {
		c.Text(name)
		c.Require(filepath.IsLocal(*name))
	})
}
