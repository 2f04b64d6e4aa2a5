package doc

import (
	"strings"
	"testing"
)

func TestStruckTextAndXHTML(t *testing.T) {
	const xml = `<?xml version="1.0"?>`
	for page, want := range map[string]string{
		"Fee: <s>9</s>7":                       "Fee: 7",
		"Fee:<del> <b>9</b></del><ins>7</ins>": "Fee: 7",
		`<table><tr><td>a<td style="text-decoration: line-through">9<td>7</table>`:                   "a\t\t7",
		"<ul><li>tea<li><strike>milk</strike></ul>end":                                               "- tea\n\nend",
		`<title/><script src="a.js"/><p>tea`:                                                         "tea",
		xml + `<p hidden=""/><s/>a<br/>b<img src="c"/><![CDATA[<c>]]><script>if (a<b/>c) d</script>`: "a\nb<c>",
	} {
		tree, err := parseHTML(page)
		if got := strings.TrimSuffix(plainText(tree), "\n"); got != want || err != nil {
			t.Errorf("%s: got %q, %v", page, got, err)
		}
	}
	tree, _ := parseHTML("Fee: <s>9</s> 7")
	if got, err := markdown(tree); got != "Fee: ~~9~~ 7\n" || err != nil {
		t.Errorf("Markdown: got %q, %v", got, err)
	}
}

func FuzzFromXHTML(f *testing.F) {
	f.Add(`<?xml version="1.0"?><title/><![CDATA[a]]><s/>`)
	f.Fuzz(func(t *testing.T, page string) {
		if got := fromXHTML(page); !strings.Contains(page, "<") && got != page {
			t.Errorf("text with no markup became %q", got)
		}
	})
}
