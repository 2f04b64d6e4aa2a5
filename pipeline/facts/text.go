package facts

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"filemill/rules/content/doc"
	"filemill/rules/records/codec"
	"filemill/rules/value"
)

const (
	// textLimit is the most that the fact `text` holds of one file.
	textLimit = 256 << 20
	// textBudget is how much text is kept for later steps. Past it, a file is read again.
	textBudget = 32 << 20
)

// Opener is the one way from a file's content to its text and its records.
type Opener struct {
	Ctx  context.Context
	Docs *doc.Reader
	Zone *time.Location
	// Encoding is that of the files that are not UTF-8 and name none; "" if it is not set.
	Encoding  string
	DateOrder value.Order
	held      atomic.Int64 // bytes of text that are kept
}

// Input returns c, as a file of the given name, for rules/records/codec.
func (o *Opener) Input(c *Content, name string) (codec.Input, error) {
	stamp, err := c.Stat()
	if err != nil {
		return codec.Input{}, err
	}
	return codec.Input{
		Name:      name,
		Open:      func() (io.ReadCloser, error) { return c.Open() },
		Size:      stamp.Size,
		Modified:  time.Unix(0, stamp.Modified).In(o.Zone),
		Fallback:  o.Encoding,
		DateOrder: o.DateOrder,
	}, nil
}

// OpenText streams the words of c, a file of the given name.
func (o *Opener) OpenText(c *Content, name string) (io.ReadCloser, error) {
	in, err := o.Input(c, name)
	if err != nil {
		return nil, err
	}
	return codec.OpenText(o.Ctx, in, codec.Options{Docs: o.Docs})
}

type heldText struct {
	mu   sync.Mutex
	text *string // nil until it is read, or if the budget is spent
}

// Text returns the fact `text`, which is "" for a file that has none.
func (o *Opener) Text(c *Content, name string) (string, error) {
	held := ensure(&c.facts().text)
	held.mu.Lock()
	defer held.mu.Unlock()
	if held.text != nil {
		return *held.text, nil
	}
	text, err := o.readText(c, name)
	if err != nil {
		return "", err
	}
	if size := int64(len(text)); o.held.Add(size) <= textBudget {
		held.text = &text
	} else {
		o.held.Add(-size)
	}
	return text, nil
}

func (o *Opener) readText(c *Content, name string) (string, error) {
	var text strings.Builder
	r, err := o.OpenText(c, name)
	if err == nil {
		defer r.Close()
		_, err = io.Copy(&text, io.LimitReader(r, textLimit+1))
	}
	switch {
	case errors.Is(err, codec.ErrBinary):
		return "", nil
	case text.Len() > textLimit:
		return "", fmt.Errorf("its text is over %d MB, the most that `text` holds: use extract, which streams", textLimit>>20)
	default:
		return text.String(), err
	}
}
