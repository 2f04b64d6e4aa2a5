package media

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const maxTakeout = 1 << 20

// Sidecar is a file that, if it lies beside a photo, may say when that was taken.
type Sidecar struct {
	Name  string
	title string // how Takeout's title must start, if Name is too short to tell whose it is
}

// IsSidecar reports whether a file's name ends as a Sidecar's does.
func IsSidecar(filename string) bool {
	ext := path.Ext(filename)
	return strings.EqualFold(ext, ".xmp") || strings.EqualFold(ext, ".json")
}

// SidecarsOf returns the sidecars that a photo or video may have, the surest first.
// records has the JSON files that are known to be each photo's, since they are in its set.
func SidecarsOf(filename string, records map[string][]string) []Sidecar {
	ext := path.Ext(filename)
	stem := strings.TrimSuffix(filename, ext)
	return slices.Concat([]Sidecar{{Name: filename + ".xmp"}, {Name: stem + ".xmp"}}, takeoutSidecars(stem, ext, records), []Sidecar{{Name: stem + ".json"}})
}

// Taken returns the date in the sidecar's content, or the zero time. Takeout's is in UTC, and is shown in zone.
func (s Sidecar) Taken(r io.Reader, zone *time.Location) (time.Time, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxXMP))
	if err != nil {
		return time.Time{}, err
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	if strings.HasSuffix(s.Name, ".xmp") {
		var values xmpValues
		if err := values.read(strings.NewReader(text)); err != nil && values == (xmpValues{}) {
			return time.Time{}, fmt.Errorf("the XMP is damaged: %w", err)
		}
		return values.taken(zone)
	}
	if !strings.Contains(text, `"photoTakenTime"`) { // It is another program's.
		return time.Time{}, nil
	}
	if len(text) > maxTakeout || !gjson.Valid(text) {
		return time.Time{}, errors.New("the JSON is damaged, or over 1 MB")
	}
	if !strings.HasPrefix(gjson.Get(text, "title").Str, s.title) {
		return time.Time{}, nil
	}
	if at := time.Unix(gjson.Get(text, "photoTakenTime.timestamp").Int(), 0); !unset(at.UTC()) && at.Year() <= 9999 {
		return at.In(zone), nil
	}
	return time.Time{}, nil
}
