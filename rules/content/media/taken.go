package media

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// Taken returns when a photo or video was made, or the zero time if it does
// not say or is neither. The result shows the camera's own clock. Only a video
// that has nothing but its header's UTC time is shown in zone, and zone also
// supplies the offset for a camera that recorded none.
func Taken(ext string, f *io.SectionReader, zone *time.Location) (time.Time, error) {
	c, err := sniff(f)
	if err != nil {
		return time.Time{}, err
	}
	tags, err := readTags(c, f, func(name string) bool {
		return name == "DateTimeOriginal" || name == "CreateDate" || strings.HasPrefix(name, "OffsetTime")
	})
	if at := tags.taken(zone); !at.IsZero() {
		return at, nil
	}
	for _, name := range takenTags() {
		if text := tags.Get(name).String(); isGarbled(text) {
			err = fmt.Errorf("%s is %q, which is no date", name, text)
		}
	}
	if err != nil {
		return time.Time{}, damaged(ext, err)
	}
	return embeddedXMP(c, f, zone)
}

// takenTags leaves out ModifyDate, which tells when an editor last saved the picture.
func takenTags() [3]string { return [...]string{appleDate, "DateTimeOriginal", "CreateDate"} }

// isGarbled reports whether text is neither a time nor the zeros and blanks of a clock that was never set.
func isGarbled(text string) bool {
	_, _, ok := wallClock(text)
	return !ok && strings.ContainsAny(text, "123456789") && !strings.HasPrefix(text, "0000")
}

func (t Tags) taken(zone *time.Location) time.Time {
	for _, name := range takenTags() {
		offset, _ := offsetTag(name)
		if at := exifTime(t.Get(name).String(), t.Get(offset).String(), zone); !at.IsZero() {
			return at
		}
	}
	if at, err := time.Parse(time.RFC3339, t.Get(headerDate).String()); err == nil {
		return at.In(zone)
	}
	return time.Time{}
}

// offsetTag names the tag that holds the offset of the time in the tag called name.
func offsetTag(name string) (offset string, isTime bool) {
	switch name {
	case "DateTimeOriginal":
		return "OffsetTimeOriginal", true
	case "CreateDate":
		return "OffsetTimeDigitized", true
	case "ModifyDate":
		return "OffsetTime", true
	}
	return "", name == appleDate
}

// exifTime reads "2024:05:03 10:20:30", with whatever separators, and an offset
// that follows it or is given apart. An unset clock gives the zero time.
func exifTime(text, offset string, zone *time.Location) time.Time {
	clock, rest, ok := wallClock(text)
	if !ok || unset(clock) {
		return time.Time{}
	}
	if rest == "Z" { // An instant with no word of the camera's clock.
		return clock.In(zone)
	}
	seconds, ok := offsetSeconds(rest)
	if !ok {
		seconds, ok = offsetSeconds(offset)
	}
	if !ok {
		// A fixed offset keeps the clock as it is in an hour that zone skips.
		y, m, d := clock.Date()
		_, seconds = time.Date(y, m, d, clock.Hour(), clock.Minute(), clock.Second(), 0, zone).Zone()
	}
	return clock.Add(-time.Duration(seconds) * time.Second).In(time.FixedZone("", seconds))
}

// wallClock reads the date and time at the start of text as if they were UTC.
func wallClock(text string) (clock time.Time, rest string, ok bool) {
	const layout = "2006:01:02 15:04:05"
	b := []byte("0000:00:00 00:00:00") // Seconds, or the whole time, may be left out.
	if len(text) < len("2006:01:02") {
		return clock, "", false
	}
	n := copy(b, text)
	for _, i := range [...]int{4, 7, 10, 13, 16} {
		b[i] = layout[i]
	}
	clock, err := time.Parse(layout, string(b))
	return clock, strings.TrimLeft(text[n:], ".0123456789 "), err == nil
}

// unset reports whether clock is where a device starts counting, in any zone.
// Scans are dated by hand, so the rest of those years is real.
func unset(clock time.Time) bool {
	for _, year := range [...]int{1904, 1970} {
		if clock.Sub(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)).Abs() < 24*time.Hour {
			return true
		}
	}
	return clock.Year() < 1800
}

func offsetSeconds(text string) (int, bool) {
	if text == "" {
		return 0, false
	}
	at, err := time.Parse("-0700", strings.Replace(text, ":", "", 1))
	_, seconds := at.Zone()
	return seconds, err == nil
}
