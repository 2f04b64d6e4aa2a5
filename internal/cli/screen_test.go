package cli

import (
	"strings"
	"testing"
)

func TestScreenKeepsTextText(t *testing.T) {
	var shown strings.Builder
	s := &screen{w: &shown, before: func() {}}
	for _, part := range []string{"a\tb\x1b[2J\r\n\xe5\x8c", "\x97京\n"} {
		if _, err := s.Write([]byte(part)); err != nil {
			t.Fatal(err)
		}
	}
	if want := "a\tb\\x1b[2J\n北京\n"; shown.String() != want {
		t.Errorf("shown %q, want %q", &shown, want)
	}
	if _, err := (&screen{w: &shown, before: func() {}}).Write([]byte("\x89PNG\r\n")); err == nil {
		t.Error("a picture was printed")
	}
}
