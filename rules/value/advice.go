package value

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// layoutAdvice spells the layouts that an ambiguous date may have. Each has been
// tried on text, and gives the time that is meant.
func layoutAdvice(text string) string {
	var m moment
	m.read(text, false)
	year := "%Y"
	if len(m.numbers[2]) == 2 {
		year = "%y"
	}
	var advice []string
	try := func(order Order, when string, parts ...string) {
		t := Type{layout: layoutOf(plainForms(text), parts, m.half != unknownWord)}
		read, err := t.byLayout(text, time.UTC)
		meant := m.on(m.inOrder(order), time.UTC)
		// Two digits of a year may be of either century.
		if err == nil && read.AddDate(meant.Year()-read.Year(), 0, 0).Sub(meant).Abs() < time.Microsecond {
			advice = append(advice, strconv.Quote("date:"+t.layout)+" if the "+when)
		}
	}
	try(DayFirst, "day is", "%d", "%m", year)
	try(MonthFirst, "month is", "%m", "%d", year)
	if m.separator == '-' {
		try(YearFirst, "year is", year, "%m", "%d")
	}
	if advice == nil {
		return "no layout describes all of it, so take its day, month and year with a regex, and state their order"
	}
	advice[0] += " first"
	return "give it the type " + strings.Join(advice, ", or ") + ", or set date_order"
}

// layoutOf returns text with a directive for each part that varies. The first numbers
// that are not joined by colons get the directives in date, and all others a clock's.
func layoutOf(text string, date []string, twelveHour bool) string {
	clock := []string{"%H", "%M", "%S", "%f"}
	if twelveHour {
		clock[0] = "%I"
	}
	pieces := regexp.MustCompile(`\d+(:\d\d){1,2}([.,]\d+\b)?( ?[+-]\d\d(:?\d\d)?$)?|\d+|[A-Za-z]+`)
	numbers := regexp.MustCompile(`[+-].*|\d+`)
	next := func(directives *[]string, otherwise string) string {
		if len(*directives) == 0 {
			return otherwise
		}
		first := (*directives)[0]
		*directives = (*directives)[1:]
		return first
	}
	return pieces.ReplaceAllStringFunc(text, func(piece string) string {
		switch {
		case piece[0] > '9':
			return wordDirective(piece)
		case len(date) > 0 && !strings.Contains(piece, ":"):
			return next(&date, piece)
		}
		return numbers.ReplaceAllStringFunc(piece, func(number string) string {
			if number[0] < '0' {
				return "%z"
			}
			return next(&clock, number)
		})
	})
}

func wordDirective(word string) string {
	if strings.EqualFold(word, "AM") || strings.EqualFold(word, "PM") {
		return "%p"
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if strings.EqualFold(word, day.String()) {
			return "%A"
		} else if strings.EqualFold(word, day.String()[:3]) {
			return "%a"
		}
	}
	switch word {
	case "Z":
		return "%z"
	case "UTC", "GMT":
		return "%Z"
	}
	return word
}
