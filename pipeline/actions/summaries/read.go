package summaries

import (
	"errors"
	"iter"
	"strings"
	"sync"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
	"filemill/summarize"
	"filemill/summarize/excerpt"
)

type excerpted struct {
	file    *tree.File
	excerpt *excerpt.Excerpt // nil, with no error, if extract found no records
	err     error
}

// readAhead yields the files' excerpts in order, and reads the next few while its caller waits for the model.
func (s *summarizeStep) readAhead(c *step.Context, files []*tree.File) iter.Seq[excerpted] {
	const ahead = 3
	reader := &excerptReader{c: c, encoding: s.encoding,
		options: excerpt.Options{Budget: s.options.MaxInput, Whole: s.options.Whole && s.options.Model != summarize.NoModel}}
	return func(yield func(excerpted) bool) {
		var queue []chan excerpted
		defer func() {
			for _, result := range queue {
				<-result
			}
		}()
		for len(files)+len(queue) > 0 && c.Ctx.Err() == nil {
			for ; len(files) > 0 && len(queue) < ahead; files = files[1:] {
				result := make(chan excerpted, 1)
				queue = append(queue, result)
				go reader.send(files[0], result)
			}
			next := <-queue[0]
			if queue = queue[1:]; !yield(next) {
				return
			}
		}
	}
}

type excerptReader struct {
	c        *step.Context
	options  excerpt.Options
	encoding string
	alone    sync.Mutex // A large file keeps every core busy by itself, and memory flat.
}

func (r *excerptReader) send(f *tree.File, to chan<- excerpted) {
	result := excerpted{file: f}
	defer func() { to <- result }()
	switch result.err = step.Guarded(func() (err error) { result.excerpt, err = r.read(f); return err }); {
	case errors.Is(result.err, codec.ErrBinary):
		result.err = tree.Skipf("no_text", "not summarized: it is a binary file, not text")
	case errors.Is(result.err, excerpt.ErrEmpty) && isRecords(f):
		result.err = nil // A log with no errors is good news, and no reason to leave it alone.
	case errors.Is(result.err, excerpt.ErrEmpty):
		result.err = tree.Skipf("no_text", "not summarized: %s", whyEmpty(f))
	case errors.Is(result.err, excerpt.ErrTooLong):
		result.err = tree.Failf("too_large", "%v", result.err)
	}
}

// isRecords reports whether it is extract's records of f that are summarized.
func isRecords(f *tree.File) bool {
	found := f.Records()
	if found == nil {
		return false
	}
	size, err := f.Size()
	return found.Format() != codec.Text || err == nil && size == 0
}

func whyEmpty(f *tree.File) string {
	switch stamp, err := f.Body().Stat(); {
	case f.IsDir():
		return "it is a folder"
	case err == nil && stamp.Size == 0:
		return "the file is empty"
	case f.Ext() == "pdf":
		return "the PDF holds no text; a scan needs `ocr: true`, or --ocr"
	}
	return "it holds no text"
}

func (r *excerptReader) read(f *tree.File) (*excerpt.Excerpt, error) {
	const large = 1 << 20
	if f.IsGroup() {
		return excerpt.OfTable(r.c.Ctx, f.Records(), r.options)
	}
	in, err := r.c.Input(f.Body(), f.Name)
	switch {
	case err != nil:
		return nil, err
	case f.IsDir() || in.Size == 0:
		return nil, excerpt.ErrEmpty
	case in.Size > large:
		r.alone.Lock()
		defer r.alone.Unlock()
	}
	o := codec.Options{Encoding: r.encoding, Docs: r.c.Docs, Header: r.c.Header, Unread: r.c.Unread(f),
		Warn: func(code, message string) { r.c.Warn(f, code, message) }}
	format, records, err := r.records(f, in, o)
	switch {
	case err != nil:
		return nil, err
	case format == codec.Log:
		return excerpt.OfLog(r.c.Ctx, records, r.options)
	case format == codec.Email:
		return excerpt.OfMail(r.c.Ctx, records, r.options)
	case format != codec.Text:
		return excerpt.OfTable(r.c.Ctx, records, r.options)
	}
	text, err := codec.OpenText(r.c.Ctx, in, o)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	return excerpt.OfText(r.c.Ctx, text, r.options)
}

// records returns what extract found in f, else all of its records, and their
// format. For codec.Text there are none: it is the text that is summarized.
func (r *excerptReader) records(f *tree.File, in codec.Input, o codec.Options) (string, stream.Source, error) {
	if found := f.Records(); found != nil && found.Format() != codec.Text {
		return found.Format(), found, nil
	}
	format, err := codec.FormatOf(in, o)
	if err != nil || format == codec.Text {
		return format, nil, err
	}
	if format == codec.Log && !strings.Contains(f.Ext(), "log") && r.isTranscript(in, o) {
		return codec.Text, nil, nil
	}
	file, err := codec.Open(r.c.Ctx, in, o)
	if err != nil {
		return "", nil, err
	}
	if format == codec.JSON || format == codec.YAML {
		// One object reads better as a text than as a table of one row.
		if single, err := stream.HoldsOne(r.c.Ctx, file); single && err == nil {
			return codec.Text, nil, nil
		}
	}
	return file.Format, file, nil
}

func (r *excerptReader) isTranscript(in codec.Input, o codec.Options) bool {
	text, err := codec.OpenText(r.c.Ctx, in, o)
	if err != nil {
		return false // Reading it as a log meets the error again.
	}
	defer text.Close()
	return excerpt.IsTranscript(r.c.Ctx, text)
}
