package agent

import (
	"io"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"filemill/pipeline/preview"
)

const (
	// mostAnswer is the size that no answer reaches. It is in bytes, so that it
	// holds however a harness counts characters.
	mostAnswer = 12_000
	// roomForCuts is the part of that which is set aside for Cuts.
	roomForCuts = 800
	// mostKept is the size of the largest part that can be read on with the action more.
	mostKept = 4 << 20
)

const moreHint = `To read what was omitted, call {"action": "more", "target": NAME} with a NAME from more. ` +
	"A part with no NAME was not kept: narrow the call, or set options.to to write its data to a file."

// Cuts says what an answer leaves out. It is empty if the answer is whole.
type Cuts struct {
	// Omitted counts, by part, the items of a list or the bytes of a text that are not there in full.
	Omitted map[string]int `json:"omitted,omitempty"`
	// More has, by part, the target with which the action more goes on.
	More map[string]string `json:"more,omitempty"`
	Hint string            `json:"hint,omitempty"`
}

// part is a list or a text in an answer that may be of any length.
type part struct {
	name string
	// cut leaves about share bytes of the whole part in the answer, and returns what Omitted is to say.
	cut func(share int) (omitted int)
	// rest writes what the last cut left out, or at least more than mostKept bytes of it.
	rest func(w *capped)
}

// fit is the one rule for an answer's size: each part that is longer than a share is cut
// to it, and the share is the largest with which the answer fits. c and the parts lie in answer.
func (c *Cuts) fit(answer any, s store, parts ...part) {
	omitted := map[string]int{}
	cut := func(share int) (whole bool) {
		whole = true
		for _, p := range parts {
			omitted[p.name] = p.cut(share)
			whole = whole && omitted[p.name] == 0
		}
		return whole
	}
	if cut(mostAnswer) && sizeOf(answer) < mostAnswer {
		return
	}
	cut(sort.Search(mostAnswer, func(share int) bool {
		cut(share + 1)
		return sizeOf(answer) >= mostAnswer-roomForCuts
	}))
	*c = Cuts{Omitted: omitted, More: map[string]string{}, Hint: moreHint}
	for _, p := range parts {
		var rest capped
		if p.rest(&rest); omitted[p.name] > 0 && rest.over == 0 {
			if name, err := s.keepRest(rest.kept); err == nil { // The answer is of use without it.
				c.More[p.name] = name
			}
		}
	}
}

// writeLine writes value as it is in an answer, and a line break.
func writeLine[T any](w io.Writer, value T) {
	_ = preview.WriteJSON(w, value, "") // An answer is plain data, and w is memory.
}

func sizeOf[T any](value T) int {
	var text capped
	writeLine(&text, value)
	return len(text.kept) + text.over
}

// listPart keeps whole items. Its rest is JSON Lines.
func listPart[T any](name string, list *[]T) part {
	all, shown := *list, 0
	var ends []int // where each item ends, as far as any share reaches
	for size := 0; len(ends) < len(all) && size <= mostAnswer; {
		size += sizeOf(all[len(ends)])
		ends = append(ends, size)
	}
	return part{name,
		func(share int) int {
			shown, _ = slices.BinarySearch(ends, share+1)
			*list = all[:shown]
			return len(all) - shown
		},
		func(w *capped) {
			for i := shown; i < len(all) && w.over == 0; i++ {
				writeLine(w, all[i])
			}
		}}
}

// problemsPart is a listPart that always shows its first problem, if need be abridged.
func problemsPart(name string, list *[]preview.Problem) part {
	all, p := *list, listPart(name, list)
	return part{name, func(share int) int {
		omitted := p.cut(share)
		if len(*list) == 0 && omitted > 0 {
			first := all[0]
			first.Path, first.PathBase64, first.Message = abridged(first.Path, share/2), "", abridged(first.Message, share/2)
			*list = []preview.Problem{first}
		}
		return omitted
	}, p.rest}
}

// abridged leaves out the middle of a text, since a message often ends in its advice.
func abridged(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return text[:charStart(text, most/2)] + "[...]" + text[charStart(text, len(text)-most/2):]
}

// textPart keeps the start of a text. unkept counts bytes that follow it and are gone already.
func textPart(name string, text *string, unkept int) part {
	all, shown := strings.ToValidUTF8(*text, "\uFFFD"), 0
	return part{name,
		func(share int) int {
			*text = startOf(all, share)
			shown = len(*text)
			return len(all) - shown + unkept
		},
		func(w *capped) {
			_, _ = io.WriteString(w, all[shown:])
			w.over += unkept
		}}
}

// previewPart is a textPart that always shows the totals, which follow the last empty line.
func previewPart(text *string) part {
	end := strings.LastIndex(*text, "\n\n") + 1
	start, totals := (*text)[:end], (*text)[end:]
	p := textPart("preview", &start, 0)
	return part{p.name, func(share int) int {
		omitted := p.cut(share)
		if *text = start + totals; omitted > 0 {
			*text = start + "...\n" + totals
		}
		return omitted
	}, p.rest}
}

// startOf returns up to most bytes of text, and ends on a whole line unless that costs half of them.
func startOf(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if end := strings.LastIndexByte(text[:most], '\n'); end > most/2 {
		return text[:end+1]
	}
	return text[:charStart(text, most)]
}

// charStart returns where the character at the offset i starts.
func charStart(text string, i int) int {
	for i > 0 && i < len(text) && !utf8.RuneStart(text[i]) {
		i--
	}
	return i
}
