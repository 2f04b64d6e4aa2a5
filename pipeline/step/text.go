package step

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"filemill/rules/records/codec"
	"filemill/rules/value"
)

const (
	// textLimit is the most that the fact `text` holds of one file.
	textLimit = 256 << 20
	// textBudget is how much text a session keeps for later steps. Past it, a file is read again.
	textBudget = 32 << 20
)

// Input returns the file, with the content that the earlier steps left it, for rules/codec.
func (f *File) Input() (codec.Input, error) {
	body := f.Body()
	stamp, err := body.Stat()
	if err != nil {
		return codec.Input{}, err
	}
	return codec.Input{
		Name:     f.Name,
		Open:     func() (io.ReadCloser, error) { return body.Open() },
		Size:     stamp.Size,
		Modified: time.Unix(0, stamp.Modified).In(f.Source.session.Zone),
	}, nil
}

type heldText struct {
	mu   sync.Mutex
	text *string // nil until it is read, or if the budget is spent
}

func (f *File) text() (value.Value, error) {
	if f.IsDir() {
		return value.Value{}, nil
	}
	held, session := made(&f.Body().deep().text), f.Source.session
	held.mu.Lock()
	defer held.mu.Unlock()
	if held.text != nil {
		return textOrMissing(*held.text), nil
	}
	text, err := f.readText()
	if err != nil {
		return value.Value{}, err
	}
	if size := int64(len(text)); session.textHeld.Add(size) <= textBudget {
		held.text = &text
	} else {
		session.textHeld.Add(-size)
	}
	return textOrMissing(text), nil
}

// readText returns "" for a file that has no text.
func (f *File) readText() (string, error) {
	session := f.Source.session
	in, err := f.Input()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	r, err := codec.OpenText(session.Ctx, in, codec.Options{Docs: session.Docs})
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
