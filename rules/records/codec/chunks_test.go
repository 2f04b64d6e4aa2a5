package codec

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// jumbles calls try with seeded texts that start with one of starts and go on with pieces.
func jumbles(starts, pieces []string, try func(text string, size uint8)) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		text := starts[r.IntN(len(starts))]
		for range r.IntN(14) {
			text += pieces[r.IntN(len(pieces))]
		}
		try(text, uint8(r.IntN(12)))
	}
}

func TestJumbledCSV(t *testing.T) {
	pieces := []string{"a", "1", "longer text", ",", ",", ";", `"`, `"`, `""`, " ", "\n", "\n", "\r\n", "\r", `\`, "\n# "}
	jumbles([]string{"", "a,b\n", "a,b\r", "# note\na,b\n", "a,b\n\"\\\"x\",1\n"}, pieces, func(text string, size uint8) { checkCSV(t, text, size) })
}

func TestJumbledJSON(t *testing.T) {
	pieces := []string{`{"a":1}`, `{"b":"],\""}`, `{"a":`, "[", "]", "]", "}", ",", ",", "1", "-0.5e1", `"`, `\`, "null", " ", "\n"}
	jumbles([]string{"", "[", "[1,", "{}\n"}, pieces, func(text string, size uint8) { checkJSON(t, text, size) })
}

func TestJumbledLog(t *testing.T) {
	pieces := append(strings.SplitAfter(appLog, "\n"), "\n", "\r\n", "noise", "2026-03-01 ")
	jumbles([]string{appLog, "banner\n\nmore\n" + appLog}, pieces, func(text string, size uint8) {
		if err := sameInAnyChunks(t, input("a.log", text), size); err != nil {
			t.Fatal(err)
		}
	})
}
