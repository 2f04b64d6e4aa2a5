package preview

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mattn/go-runewidth"

	"filemill/pipeline/plan"
	"filemill/rules/parallel"
)

// What is shown of content, unless all is asked for.
const (
	mostDiffs     = 4 // on a terminal; the files after them get a line each
	mostFiles     = 20
	terminalLines = 20 // of one diff
	pipeLines     = 60
	pipeColumns   = 1000
)

func (t *printer) content(ops []plan.Op) {
	writes := ofKind(ops, plan.Create, plan.Replace)
	diffs, listed := t.shown(len(writes), mostDiffs), t.shown(len(writes), mostFiles)
	if t.allLosses && listed < len(writes) {
		// This works in place, so the remaining losses now follow the listed ops in writes.
		listed += len(slices.DeleteFunc(writes[listed:], func(op *plan.Op) bool { return !isLoss(op) }))
	}
	t.diffs(writes[:diffs])
	for i, op := range writes[diffs:listed] {
		if i == 0 {
			t.section()
		}
		t.line(t.writeTitle(op), t.paint(dim, aside(sizeChange(op))))
	}
	t.more(len(writes)-listed, " to write")
}

// diffs shows what each op writes. Small files are compared side by side, a lot at a time, and a large one alone.
func (t *printer) diffs(ops []*plan.Op) {
	const lotSize, leastSize, grain = 1 << 20, 512, 8
	for len(ops) > 0 {
		n := 0
		for size := int64(0); n < len(ops) && size < lotSize; n++ {
			if size += ops[n].Content.Size + leastSize; ops[n].Was != nil {
				size += ops[n].Was.Size
			}
		}
		lot := ops[:max(n-1, 1)] // The last may be large.
		if ops = ops[len(lot):]; len(lot) == 1 {
			t.diff(lot[0])
			continue
		}
		texts, cut := make([]bytes.Buffer, (len(lot)+grain-1)/grain), atomic.Bool{}
		parallel.Loop{N: len(lot), Grain: grain, Workers: runtime.GOMAXPROCS(0)}.Run(context.Background(), func(q *parallel.Queue) {
			part := printer{Options: t.Options, out: bufio.NewWriter(nil)}
			for start, end := range q.Batches {
				part.out.Reset(&texts[start/grain])
				part.started = t.started || start > 0
				for _, op := range lot[start:end] {
					part.diff(op)
				}
				_ = part.out.Flush() // A bytes.Buffer takes all.
			}
			cut.CompareAndSwap(false, part.cut)
		})
		for i := range texts {
			_, _ = t.out.Write(texts[i].Bytes())
		}
		t.cut, t.started = t.cut || cut.Load(), true
	}
}

func (t *printer) writeTitle(op *plan.Op) string {
	verb := writeVerb(op)
	if t.Terminal {
		verb = strings.ToUpper(verb[:1]) + verb[1:]
	}
	return t.paint(bold, verb+" "+Escape(t.show(op.To.String())))
}

func writeVerb(op *plan.Op) string {
	if op.Append {
		return "append to"
	}
	return op.Kind.String()
}

func sizeChange(op *plan.Op) string {
	if op.Content.Link {
		return "a link"
	}
	if op.Kind == plan.Replace && !op.Append && op.Was != nil {
		return Size(op.Content.Size) + ", was " + Size(op.Was.Size)
	}
	return Size(op.Content.Size)
}

func (t *printer) diff(op *plan.Op) {
	t.section()
	title := t.writeTitle(op)
	c, err := t.compare(op, t.Full)
	switch {
	case err != nil:
		t.line(title, t.paint(dim, aside(sizeChange(op)+"; no diff: "+Escape(err.Error()))))
		return
	case c.binary:
		t.line(title, t.paint(dim, aside("binary, "+sizeChange(op))))
		return
	}
	t.line(title, t.paint(dim, aside(sizeChange(op))))
	hunks := c.hunks()
	if !t.Terminal && len(hunks) > 0 {
		old, name := "/dev/null", Escape(t.show(op.To.String()))
		if op.Kind == plan.Replace {
			old = name
		}
		t.line("--- ", old)
		t.line("+++ ", name)
	}
	t.hunks(hunks, c)
}

func (t *printer) hunks(hunks []hunk, c *comparison) {
	total := 0
	for _, h := range hunks {
		total += strings.Count(h.body, "\n")
	}
	room := pipeLines
	if t.Terminal {
		room = terminalLines
	}
	if t.Full || total <= room+2 {
		room = total
	}
	left := total
	for _, h := range hunks {
		if room <= 0 {
			break
		}
		if c.partial {
			t.line(t.paint(cyan, fmt.Sprintf("@@ -%d +%d @@", h.oldStart, h.newStart)))
		} else {
			t.line(t.paint(cyan, h.header()))
		}
		shown, passed := t.hunkLines(h.body, room, room < left, c.partial)
		room, left = room-shown, left-shown-passed
	}
	if c.partial {
		t.cut = true
		t.line(t.paint(dim, "... more lines, of "+Size(int64(len(c.after))+c.unread)+" from here on"))
	} else if left > 0 {
		t.cut = true
		t.line(t.paint(dim, "... "+count(left, "more line")))
	}
}

// hunkLines writes up to room lines. Where room is short, it passes over most of
// a long run of removed lines, so that what takes their place is seen too.
func (t *printer) hunkLines(body string, room int, short, partial bool) (shown, passed int) {
	run, pending := 0, 0
	for line := range strings.Lines(body) {
		if run++; line[0] != '-' {
			run = 0
		}
		if short && run > max(room/2, 2) {
			pending++
			continue
		}
		if shown == room {
			break
		}
		if pending > 0 {
			t.cut = true
			what := count(pending, "more line")
			if partial {
				what = "more lines"
			}
			t.line(t.paint(dim, "... "+what+" removed"))
			passed, pending = passed+pending, 0
		}
		t.diffLine(line[:len(line)-1])
		shown++
	}
	return shown, passed
}

func (t *printer) diffLine(line string) {
	columns := pipeColumns
	if t.Terminal {
		columns = t.Width
	}
	if !t.Full {
		line = line[:min(len(line), 8*columns)]
	}
	line = t.escapeText(line)
	if !t.Full && len(line) > columns && width(line) > columns {
		line, t.cut = runewidth.Truncate(line, columns, "..."), true
	}
	switch text := strings.TrimRight(line, " "); line[0] {
	case '-':
		t.line(t.paint(red, text), t.paint(flagged, line[len(text):]))
	case '+':
		t.line(t.paint(green, text), t.paint(flagged, line[len(text):]))
	default:
		t.line(line)
	}
}

// escapeText is Escape, but in a pipe a tab is harmless and stays.
func (t *printer) escapeText(line string) string {
	if t.Terminal || !strings.Contains(line, "\t") {
		return Escape(line)
	}
	return EscapeLines(line)
}
