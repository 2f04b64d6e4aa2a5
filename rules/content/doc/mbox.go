package doc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
)

// postmark matches the line between two messages: From, then a sender alone or anything with a time.
var postmark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^From (?:\S*\s*$|.*\d:\d\d.*\d{4}|.*\d{4}.*\d:\d\d)`)
})

// SplitMbox calls each with every message of a mailbox and the line of its
// separator. One message is in memory at a time, and only until each returns.
// Of one that is over the limit, it gets a little more than the limit.
func SplitMbox(r io.Reader, each func(message []byte, line int) error) error {
	in := bufio.NewReaderSize(r, 64<<10)
	var message []byte
	start := 0
	flush := func() error {
		if start == 0 {
			return nil
		}
		return each(withoutBlankEnd(message), start)
	}
	for number := 1; ; number++ {
		at := len(message)
		var err error
		if message, err = appendLine(message, in); err != nil {
			return fmt.Errorf("line %d: %w", max(start, 1), err)
		}
		switch line := message[at:]; {
		case len(line) == 0:
			return flush()
		case start == 0 && len(bytes.Trim(line, "\ufeff \t\r\n")) == 0:
			message = message[:0]
		case start == 0 && !bytes.HasPrefix(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("From ")):
			return fmt.Errorf(`line %d: the file is not a mailbox: it does not start with "From "`, number)
		case start == 0 || separates(line, in):
			message = message[:at]
			if err := flush(); err != nil {
				return err
			}
			message, start = message[:0], number
		case at > maxMail+len("\r\n"):
			message = message[:at]
		case line[0] == '>' && bytes.HasPrefix(bytes.TrimLeft(line, ">"), []byte("From ")):
			message = append(message[:at], line[1:]...)
		}
	}
}

// separates tells a separator from a sentence that some program left unquoted.
func separates(line []byte, in *bufio.Reader) bool {
	if !bytes.HasPrefix(line, []byte("From ")) || !postmark().Match(line) {
		return false
	}
	next, _ := in.Peek(200) // A fault shows at the next read.
	return isHeader(next)
}

// appendLine adds the next line to message, or nothing at the end of the input.
func appendLine(message []byte, in *bufio.Reader) ([]byte, error) {
	for start := len(message); ; {
		part, err := in.ReadSlice('\n')
		if len(message) == start || len(message) <= maxMail {
			message = append(message, part...)
		}
		if err == nil || errors.Is(err, io.EOF) {
			return message, nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
	}
}

// withoutBlankEnd removes the empty line that belongs to the next separator.
func withoutBlankEnd(message []byte) []byte {
	for _, end := range [...]string{"\n\n", "\n\r\n"} {
		if bytes.HasSuffix(message, []byte(end)) {
			return message[:len(message)-len(end)+1]
		}
	}
	return message
}
