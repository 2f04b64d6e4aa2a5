package logs

import (
	"filemill/rules/ascii"
	"filemill/rules/level"
)

// findStamp returns where the first stamp from at on starts, or -1. One that is
// part of a longer name does not count, unless only its time stands apart.
func findStamp(line string, at int, scan func(string, int) int) int {
	for i := at; i < min(len(line), at+maxField); i++ {
		before := peek(line, i-1)
		apart := i == at || oneOf(before, " \t[(<>|,;=\"'") || i == at+1 && level.OfLetter(before) != "" ||
			before == ':' && !ascii.IsDigit(peek(line, i-2))
		if apart && isWord(line[i]) && scan(line, i) > 0 {
			return max(at, dateStart(line, i))
		}
	}
	return -1
}

// dateStart returns where the date begins that belongs to the time at line[clock:],
// or clock if there is none before it.
func dateStart(line string, clock int) int {
	const longest = len("September 30th, 2006 at ")
	if !isClock(line, clock) {
		return clock
	}
	for i := max(0, clock-longest); i < clock; i++ {
		if !ascii.IsDigit(peek(line, i-1)) && (ascii.IsDigit(line[i]) || !isWord(peek(line, i-1))) {
			if day, _ := dateEnd(line, i); day-i >= len("1/1/06") && clockStart(line, day) == clock {
				return i
			}
		}
	}
	return clock
}
