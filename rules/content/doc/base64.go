package doc

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"

	"filemill/rules/ascii"
)

// fromBase64 also reads lines that were each padded, and keeps as it is a footer that a mailing list put below them.
func fromBase64(body []byte) ([]byte, error) {
	var data, letters []byte
	var err error
	decode := func() {
		var fault error
		if data, fault = base64.RawStdEncoding.AppendDecode(data, letters); fault != nil {
			err = fmt.Errorf("a part of the email is damaged: %w", fault)
		}
		letters = letters[:0]
	}
	footer := footerStart(body)
	for line := range bytes.Lines(body[:footer]) {
		line = bytes.TrimSpace(line)
		if letters = append(letters, bytes.TrimRight(line, "=")...); bytes.HasSuffix(line, []byte("=")) {
			decode()
		}
	}
	if decode(); footer < len(body) {
		data = append(append(data, '\n'), body[footer:]...)
	}
	return data, err
}

// footerStart returns where plain text starts below base64, or the end of body.
// A bad line with more of the base64 below it is damage, and no footer.
func footerStart(body []byte) int {
	const long = 40 // letters, which no word has
	at, word, ended := 0, -1, false
	for raw := range bytes.Lines(body) {
		switch line := bytes.TrimSpace(raw); {
		case len(line) == 0:
			ended = at > 0
		case ascii.AllBase64(line):
			if len(line)%4 == 0 || len(line) >= long {
				word, ended = -1, bytes.HasSuffix(line, []byte("="))
			} else if ended && word < 0 {
				word = at // such as "Thanks", if text follows
			}
		default:
			isRule := bytes.HasPrefix(line, []byte("--")) || bytes.HasPrefix(line, []byte("__"))
			goesOn := slices.ContainsFunc(bytes.Split(body[at:min(len(body), at+4<<10)], []byte("\n")), func(line []byte) bool {
				return len(line) >= long && ascii.AllBase64(bytes.TrimSpace(line))
			})
			switch isText := ended || at > 0 && bytes.Contains(line, []byte(" ")); {
			case !isRule && (goesOn || !isText):
				return len(body)
			case word >= 0:
				return word
			}
			return at
		}
		at += len(raw)
	}
	return len(body)
}
