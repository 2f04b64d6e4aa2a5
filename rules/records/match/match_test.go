package match

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func agree(t *testing.T, m *Matcher, expr string, texts ...string) {
	t.Helper()
	p, err := Compile(expr)
	if err != nil {
		return
	}
	re := regexp.MustCompile(expr)
	for _, text := range texts {
		if got, want := m.First(p, text), re.FindStringSubmatchIndex(text); !slices.Equal(got, want) {
			t.Fatalf("%q in %q: got %v, regexp gives %v", expr, text, got, want)
		}
	}
}

func randomExpr(r *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "abc", "é", ".", `\w`, `\S`, `[^a]`, `\b`, `\B`, "^", "$", "(?m:^)", "(?m:$)", "(?i:K)", `\pL`, " ", "(?s:.)", ""}
	if depth == 0 {
		return atoms[r.IntN(len(atoms))]
	}
	a, b := randomExpr(r, r.IntN(depth)), randomExpr(r, depth-1)
	switch r.IntN(6) {
	case 0:
		return "(" + b + ")"
	case 1:
		return "(?:" + a + "|" + b + ")"
	case 2, 3:
		repeats := []string{"*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}"}
		return "(?:" + a + ")" + repeats[r.IntN(len(repeats))] + b
	default:
		return b + a
	}
}

func TestRandomExpressionsAgreeWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "abc", "é", "語", " ", "\n", "k", "\u212a", "\xff", "\xa9", strings.Repeat("a", 61), strings.Repeat("é", 31)}
	var m Matcher
	for range 8000 {
		texts := make([]string, 12)
		for i := range texts {
			for range r.IntN(9) {
				texts[i] += pieces[r.IntN(len(pieces))]
			}
		}
		agree(t, &m, randomExpr(r, 1+r.IntN(6)), texts...)
	}
}

func TestPatternsThatBacktrackBadlyStillEnd(t *testing.T) {
	for _, expr := range []string{`(a*)*b`, `(a|aa)+$`, `(.*)(.*)(.*)x`, `(\w+\s?)+!`} {
		agree(t, &Matcher{}, expr, strings.Repeat("a", 50_000)+"?")
	}
	agree(t, &Matcher{}, `(a{1,200})b`, strings.Repeat("ac", 10_000)+"ab")
}

func TestLast(t *testing.T) {
	p, _ := Compile(`n=(\d+)`)
	if got := p.Last("n=1 n=22"); !slices.Equal(got, []int{4, 8, 6, 8}) {
		t.Errorf("got %v", got)
	}
}

func FuzzFirst(f *testing.F) {
	f.Add(`(?P<user>\w+)@(\S+)`, "mail ann@example.org now")
	f.Add(`^(a*)*(?:b|é)+?$`, "aabé")
	f.Fuzz(func(t *testing.T, expr, text string) { agree(t, &Matcher{}, expr, text) })
}

func BenchmarkFirst(b *testing.B) {
	line := "2026-03-01 10:00:00,123 INFO [worker-7] com.shop.Orders: request 48213 for user ann took 153 ms"
	for _, expr := range []string{`^(\S+ \S+) (\w+) `, `user (\w+) took (\d+)`, `(\d+) for .* (\d+) ms$`} {
		p, _ := Compile(expr)
		b.Run(expr, func(b *testing.B) {
			var m Matcher
			for b.Loop() {
				m.First(p, line)
			}
		})
	}
}
