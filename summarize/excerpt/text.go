package excerpt

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// OfText returns the excerpt of UTF-8 prose, Markdown or a transcript.
func OfText(ctx context.Context, r io.Reader, o Options) (*Excerpt, error) {
	t := newText(o, false)
	defer t.pool.close()
	if err := t.read(ctx, r); err != nil {
		return nil, err
	}
	return t.excerpt()
}

// OfMail returns the excerpt of records that are mails.
func OfMail(ctx context.Context, src stream.Source, o Options) (*Excerpt, error) {
	t := newText(o, true)
	defer t.pool.close()
	err := stream.Each(ctx, src, func(r *value.Record) error {
		var mail strings.Builder
		var body string
		for i, name := range r.Schema.Names {
			switch text := r.Values[i].String(); {
			case name == "body":
				body = text
			case text != "" && text != "[]" && name != "" && name != "cc":
				mail.WriteString(strings.ToUpper(prefix(name, 1)) + name[len(prefix(name, 1)):] + ": " + text + "\n\n")
			}
		}
		return t.read(ctx, io.MultiReader(strings.NewReader(mail.String()), strings.NewReader(body), strings.NewReader("\n\n")))
	})
	if err != nil {
		return nil, err
	}
	return t.excerpt()
}

// IsTranscript reports whether a text starts as people taking turns to speak.
// With a time on each line, that would otherwise pass for a log.
func IsTranscript(ctx context.Context, r io.Reader) bool {
	e, err := OfText(ctx, io.LimitReader(r, maxLine), Options{Budget: maxPassage})
	return err == nil && e.Kind == Transcript
}

// text is a text being read.
type text struct {
	Options
	prose
	pool   *pool
	packer packer
	hash   *xxh3.Hasher
	count  int64
	title  string
	last   string // the heading of the passage before
	err    error
}

func newText(o Options, mail bool) *text {
	t := &text{Options: o, pool: newPool(o.Budget), packer: packer{budget: o.Budget}, hash: xxh3.New()}
	t.prose = prose{emit: t.take, mail: mail, speakers: map[string]bool{}}
	return t
}

func (t *text) read(ctx context.Context, r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 2*maxLine)
	lines.Split(splitLines)
	for n := 0; t.err == nil && lines.Scan(); n++ {
		line := lines.Text()
		_, _ = t.hash.WriteString(line) // A hash takes every write.
		_, _ = t.hash.WriteString("\n")
		t.count += int64(chars(line)) + 1
		t.line(line)
		if n%1024 == 0 && t.err == nil {
			t.err = ctx.Err()
		}
	}
	return cmp.Or(t.err, lines.Err())
}

func (t *text) take(s passage) {
	if t.title == "" {
		t.title = strings.Clone(cmp.Or(s.heading, s.speaker+s.text))
	}
	t.pool.add(s)
	if t.Whole && t.err == nil {
		t.err, t.last = t.packer.add(s.after(t.last, true)), s.heading
	}
}

func (t *text) excerpt() (*Excerpt, error) {
	e := &Excerpt{Kind: t.end(), Sum: t.hash.Sum128().Bytes(), Read: t.count}
	if t.err != nil {
		return nil, t.err
	}
	if e.Text, e.Truncated = t.pool.text(t.Budget, e.Kind); e.Text == "" {
		return nil, ErrEmpty
	}
	e.Title = t.title
	if e.Truncated {
		e.Parts = t.packer.close()
	}
	best := t.pool.best(3)
	e.Lead = best[0].alone()
	for _, s := range inOrder(best) {
		e.Gist = append(e.Gist, s.alone())
	}
	return e, nil
}

// maxLine is where a line is cut so that memory stays flat.
const maxLine = 32 << 10

// splitLines splits at any line end. Where it cuts depends only on the text, never on how it arrives.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	line = data[:min(len(data), maxLine)]
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		line = line[:i]
	}
	if i := bytes.IndexByte(line, '\r'); i >= 0 {
		line = line[:i]
	}
	end := len(line)
	switch {
	case len(data) == 0 || !atEOF && end+2 > len(data):
		return 0, nil, nil
	case end == len(data):
		return end, line, nil
	case bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, line, nil
	case data[end] == '\n' || data[end] == '\r':
		return end + 1, line, nil
	}
	if space := bytes.LastIndexByte(line, ' '); space > 0 {
		return space + 1, line[:space], nil
	}
	for end > maxLine-utf8.UTFMax && !utf8.RuneStart(data[end]) {
		end--
	}
	return end, line[:end], nil
}
