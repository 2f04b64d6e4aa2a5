package main

import "testing"

func TestRouge(t *testing.T) {
	want, got := stems("The cats sat on the mat"), stems("On the mat, a cat sat; a cat.")
	for i, c := range []struct{ got, want score }{
		{overlap(want, got, 1), score{5.0 / 6, 5.0 / 8}},
		{overlap(want, got, 2), score{3.0 / 5, 3.0 / 7}},
		{longestCommon(want, got), score{3.0 / 6, 3.0 / 8}},
	} {
		if c.got != c.want {
			t.Errorf("%d: got %v, want %v", i, c.got, c.want)
		}
	}
}

func TestShape(t *testing.T) {
	for summary, want := range map[string]bool{
		"- Failure: a\n- Cause: b\n\n9 log entries\n- ERROR: c\n": true,
		"- Cause: b\n- Failure: a\n":                              false,
		"- Failure: a\n- Failure: b\n":                            false,
		"- Failure: a\n- Cause:\n":                                false,
		"Here it is:\n- Failure: a\n":                             false,
	} {
		r := result{sample: sample{skill: "incident"}, summary: summary, byRules: "Key sentences:\n- 9 log entries\n- ERROR: c\n"}
		if r.hasShape() != want {
			t.Errorf("%q: want %t", summary, want)
		}
	}
}
