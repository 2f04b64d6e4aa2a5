package invoice

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"filemill/rules/value"
)

var statement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[((?:` + strings.Join(Names(), "|") + `)=.*)\]`)
})

// Stated returns the fields that a person has put in a file's name, as in "till [vendor=Corner Shop; number=17].jpg".
// The others have no Source. ok is false if the name states none.
func Stated(name string, order value.Order) (in Invoice, ok bool) {
	found := statement().FindStringSubmatch(name)
	if found == nil {
		return in, false
	}
	for pair := range strings.SplitSeq(found[1], ";") {
		key, text, _ := strings.Cut(pair, "=")
		field := slices.Index(Names(), strings.TrimSpace(key))
		if text = strings.TrimSpace(text); field < 0 || text == "" {
			continue
		}
		in[field] = Field{Text: text, Source: "its name"}
		if kind := Kind(field); kind != value.Text {
			read, err := value.TypeOf(kind).Read(value.OfText(text), &value.Habits{Otherwise: order}, time.UTC)
			if in[field].Text = read.String(); err != nil {
				in[field] = absent("its name states %s: write a date as 2024-03-31, and an amount as 1234.50", value.Quote(text))
			}
		}
	}
	return in, true
}

// Over returns in with the fields of read that it says nothing of.
func (in Invoice) Over(read Invoice) Invoice {
	for i := range in {
		if in[i].Source == "" {
			in[i] = read[i]
		}
	}
	return in
}

// Unread returns an invoice whose every field is absent for one reason.
func Unread(why error) (in Invoice) {
	for i := range in {
		in[i] = absent("%v", why)
	}
	return in
}
