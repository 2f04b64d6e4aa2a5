package main

import (
	"regexp"
	"slices"
	"strings"

	"filemill/summarize/figures"
)

// labels returns a built-in template's labels, as a summary of the sample should have them.
func (s sample) labels() []string {
	inEnglish, inChinese, _ := strings.Cut(map[string]string{
		"meeting-notes": "Topic,Decisions,Actions,Open questions;主题,决定,行动项,待定问题",
		"weekly-report": "Done,In progress,Blocked,Next;已完成,进行中,受阻,下一步",
		"incident":      "Failure,Time,Cause,Recovery;故障,时间,原因,恢复",
	}[s.skill], ";")
	if strings.Contains(string(s.data), "。") {
		return strings.Split(inChinese, ",")
	}
	return strings.Split(inEnglish, ",")
}

// words returns the lines of the summary, less the figures that rules wrote below it.
func (r result) words() []string {
	text, _, _ := strings.Cut(r.summary, "\n\n"+r.figuresHeading()+"\n")
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
}

func (r result) figuresHeading() string {
	_, lines, _ := strings.Cut(r.byRules, "\n- ")
	first, _, _ := strings.Cut(lines, "\n")
	return first
}

// hasShape reports whether the summary is one line for one-line, up to three
// bullets for brief, and otherwise a bullet for some of the template's labels,
// in their order and with words after each. Nothing else may be there.
func (r result) hasShape() bool {
	lines, labels := r.words(), r.labels()
	switch {
	case len(lines) == 0:
		return false
	case r.skill == "one-line":
		return len(lines) == 1
	case r.skill == "brief":
		return len(lines) <= 3 && !slices.ContainsFunc(lines, func(line string) bool { return !strings.HasPrefix(line, "- ") })
	}
	labelled := regexp.MustCompile(`^- (.+?)(?:: |：)\S`)
	for _, line := range lines {
		m := labelled.FindStringSubmatch(line)
		if m == nil || !slices.Contains(labels, m[1]) {
			return false
		}
		labels = labels[slices.Index(labels, m[1])+1:]
	}
	return true
}

// isCut reports whether some answer ran into the limit on its tokens.
func (r result) isCut() bool { return slices.ContainsFunc(r.calls, func(c call) bool { return c.cut }) }

// foreignFigures returns the summary's numbers and dates that are not in the file, in what was sent, or among the rules' figures.
func (r result) foreignFigures() (foreign []string) {
	text := string(r.data) + "\n" + r.byRules
	for _, c := range r.calls {
		text += "\n" + quoted(c.prompt)
	}
	known, numbering := figures.In(text), regexp.MustCompile(`^\s*\d\d?[.)] `)
	for _, line := range r.words() {
		foreign = append(foreign, known.Lacks(numbering.ReplaceAllString(line, ""))...)
	}
	return foreign
}
