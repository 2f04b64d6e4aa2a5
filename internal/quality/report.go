package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"filemill/summarize"
)

// opening returns a sample with only the first characters of its file, as many as filemill sends.
func opening(s sample) sample {
	text := []rune(string(s.data))
	s.data = []byte(string(text[:min(len(text), summarize.Defaults().MaxInput)]))
	return s
}

// reportChoice prints how much of each meeting's reference is in the text that is sent. It needs no model.
func (b *bench) reportChoice(binaries []string, meetings []sample) error {
	tuning, held := split(meetings)
	fmt.Printf("| the reference's words in | %d meetings tuned on | %d held out | held out, without stemming |\n|---|---|---|---|\n", len(tuning), len(held))
	row := func(name string, textOf func(sample) (string, error)) error {
		var stemmed, unstemmed [2]float64 // of each group
		for i, group := range [][]sample{tuning, held} {
			for _, m := range group {
				text, err := textOf(m)
				if err != nil {
					return err
				}
				stemmed[i] += 100 * overlap(stems(m.reference), stems(text), 1).recall / float64(len(group))
				unstemmed[i] += 100 * overlap(words(m.reference), words(text), 1).recall / float64(len(group))
			}
		}
		fmt.Printf("| %s | %.1f%% | %.1f%% | %.1f%% |\n", name, stemmed[0], stemmed[1], unstemmed[1])
		return nil
	}
	err := row("the first 3,000 characters", func(s sample) (string, error) { return string(opening(s).data), nil })
	for i := 0; i < len(binaries) && err == nil; i++ {
		err = row(filepath.Base(binaries[i]), func(s sample) (string, error) {
			shown, err := b.filemill(binaries[i], s, "--show-prompt")
			return quoted(shown), err
		})
	}
	return err
}

// quoted returns the file's text in a prompt.
func quoted(prompt string) string {
	_, text, _ := strings.Cut(prompt, `"""`)
	text, _, _ = strings.Cut(text, `"""`)
	return text
}

// reportSummaries prints a row for each binary, and one for the last with only each meeting's opening.
func (b *bench) reportSummaries(binaries []string, meetings, files []sample) error {
	fmt.Print("\n| | ROUGE-1 | ROUGE-2 | ROUGE-L | right shape | cut short | figures not in the file | calls |\n|---|---|---|---|---|---|---|---|\n")
	for _, binary := range binaries {
		if err := b.reportArm(binary, filepath.Base(binary), slices.Concat(files, meetings)); err != nil {
			return err
		}
	}
	var openings []sample
	for _, m := range meetings {
		openings = append(openings, opening(m))
	}
	return b.reportArm(binaries[len(binaries)-1], "first 3,000 characters", openings)
}

// reportArm prints one row of the table, under the name arm.
func (b *bench) reportArm(binary, arm string, samples []sample) error {
	var rouge [3]float64
	var references, shaped, cut, calls int
	var foreign []string
	for _, s := range samples {
		r, err := b.summarize(binary, arm, s)
		if err != nil {
			return err
		}
		if s.reference != "" {
			want, got := stems(s.reference), stems(r.summary)
			for i, score := range []score{overlap(want, got, 1), overlap(want, got, 2), longestCommon(want, got)} {
				rouge[i] += 100 * score.f1()
			}
			references++
		}
		if r.hasShape() {
			shaped++
		}
		if r.isCut() {
			cut++
		}
		foreign, calls = append(foreign, r.foreignFigures()...), calls+len(r.calls)
	}
	n := float64(max(1, references))
	fmt.Printf("| %s | %.1f | %.1f | %.1f | %d of %d | %d | %d %q | %d |\n", arm, rouge[0]/n, rouge[1]/n, rouge[2]/n, shaped, len(samples), cut, len(foreign), foreign, calls)
	return nil
}
