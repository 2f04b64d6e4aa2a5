package stream

import (
	"errors"
	"strings"
	"testing"
)

func TestAhead(t *testing.T) {
	const items = 10 * lotItems
	broken := errors.New("broken")
	for _, c := range []struct {
		about       string
		end         func() error
		stopAt      int
		visits      int
		wantMessage string
	}{
		{"to the end", func() error { return nil }, -1, items + 1, ""},
		{"a fault", func() error { return broken }, -1, items + 1, "broken"},
		{"a panic", func() error { panic("odd") }, -1, items + 1, "odd"},
		{"the visitor stops", func() error { return broken }, 5, 6, ErrStop.Error()},
	} {
		visits, ended := 0, false
		err := Ahead(func(put Put[int]) error {
			defer func() { ended = true }()
			for i := range items + 1 {
				if err := put(&i, i%300); err != nil {
					return err
				}
			}
			return c.end()
		}, func(i *int) error {
			if *i != visits {
				t.Fatalf("%s: item %d came as number %d", c.about, *i, visits)
			}
			if visits++; *i == c.stopAt {
				return ErrStop
			}
			return nil
		})
		if !ended || visits != c.visits || (err == nil) != (c.wantMessage == "") || err != nil && !strings.Contains(err.Error(), c.wantMessage) {
			t.Errorf("%s: %d visits, ended %t, %v", c.about, visits, ended, err)
		}
	}
}
