package excerpt

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestClauses(t *testing.T) {
	long := strings.Repeat("very ", 30)
	for _, want := range []string{
		"The case is rubber,|and we pay for it|but the chip is ours.|Good.",
		"The case is rubber,|it’s ours to keep.",
		"We like rubber and wood and the usual plastic.",
		"If the price is right, we buy it and we ship it.",
		"I do not think that it works, and we sell it|but we can try.",
		"We use wood so that it lasts, because it is hard.",
		"It isn't a " + long + "good idea to sell.",
		"It is " + long + "25 euros a piece.",
		"It is " + long + "old|remote control.",
	} {
		var got []string
		for rest := strings.ReplaceAll(want, "|", " "); rest != ""; {
			var clause string
			clause, rest = cutClause(rest)
			got = append(got, clause)
		}
		if !slices.Equal(got, strings.Split(want, "|")) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// meeting returns n turns of small talk.
func meeting(n int) string {
	random := rand.New(rand.NewPCG(3, 4))
	var b strings.Builder
	for line := range strings.Lines(smallTalk(n)) {
		if random.IntN(40) == 0 {
			fmt.Fprintf(&b, "# Item %d\n", random.IntN(9))
		}
		fmt.Fprintf(&b, "%s: %s", []string{"Ada", "Bo", "Zoë Okoro"}[random.IntN(3)], strings.Replace(line, " and the", ", and it was the", random.IntN(2)))
	}
	return b.String()
}

func TestATranscriptKeepsItsPoint(t *testing.T) {
	text := meeting(200) + "Bo: Uh, the team agreed to sell the Lisbon warehouse. I think so.\n" + meeting(200) + "Ada: It will not fetch 48,000 euros.\n"
	e := ofText(t, text, Options{Budget: 600})
	holds(t, e, 600, "the team agreed to sell the Lisbon warehouse", "It will not fetch 48,000 euros")
	again := ofText(t, strings.Repeat("Ada: The team sells the warehouse.\nBo: We keep the office in Porto.\n", 50), Options{Budget: 600})
	if e.Kind != Transcript || strings.Count(again.Text, "warehouse") != 1 || strings.Count(again.Text, "Porto") != 1 {
		t.Errorf("a %s should say each thing once:\n%s", e.Kind, again.Text)
	}
}

func TestTalkCountsWhatIsWritten(t *testing.T) {
	reader := newText(Options{Budget: 3000}, false)
	defer reader.pool.close()
	if err := reader.read(t.Context(), strings.NewReader(meeting(300))); err != nil {
		t.Fatal(err)
	}
	for budget := 100; budget < 2000; budget += 37 {
		talk := newTalk(reader.pool.passages)
		talk.fill(2 * budget)
		talk.prune(budget)
		var chosen []*passage
		for _, r := range talk.chosen {
			chosen = append(chosen, r.passage)
		}
		if written := chars(render(chosen)); written != talk.size-len("\n") || written > budget {
			t.Errorf("in %d: counted %d, wrote %d", budget, talk.size, written)
		}
	}
}
