package option

import (
	"strings"
	"testing"
)

func TestACommaInsideACall(t *testing.T) {
	for text, fix := range map[string]string{
		"set: {t: percentile(amount, 95)}":       `"percentile(amount, 95)"`,
		"set: {t: round(sum(a), 2) * 3, n: max}": `"round(sum(a), 2) * 3"`,
		"by: [a, round(b, 1)]":                   `"round(b, 1)"`,
		"t: percentile(amount, 95)":              "",
		"set: {t: sum(a), n: count()}":           "",
		"marks: [(, )]":                          "",
	} {
		_, err := ReadYAML("job", []byte(text))
		if (err == nil) != (fix == "") || err != nil && !strings.HasSuffix(err.Error(), "as in "+fix) {
			t.Errorf("%s gives %v, want the fix %q", text, err, fix)
		}
	}
}
