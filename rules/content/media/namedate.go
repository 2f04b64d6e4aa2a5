package media

import (
	"regexp"
	"sync"
	"time"
)

// datedNames are the names that phones, messengers and screenshots give. The groups are the year, the month and the day.
// Any other number in a name may be no date, or not the picture's.
var datedNames = sync.OnceValue(func() *regexp.Regexp {
	const day = `((?:19|20)\d\d)-?(\d\d)-?(\d\d)`
	const makers = `(?:IMG|VID|PXL|MVIMG|PANO|signal|photo|video|WhatsApp (?:Image|Video)|Screen ?[Ss]hot(?: [Ff]rom)?|Screen[ _][Rr]ecording)`
	return regexp.MustCompile(`^(?:` + makers + `[-_ ]` + day + `(?:\D|$)|` + day + `[_ ]\d\d\.?\d\d\.?\d\d)`)
})

// DateInName returns the day that a device has put in a file's name, or the zero time.
func DateInName(name string, zone *time.Location) time.Time {
	m := datedNames().FindStringSubmatch(name)
	if m == nil {
		return time.Time{}
	}
	day, _ := time.ParseInLocation("20060102", m[1]+m[2]+m[3]+m[4]+m[5]+m[6], zone) // One branch's groups are empty. A 13th month is no date.
	return day
}
