package media

import (
	"strings"

	"filemill/rules/value"
)

// Tag is one thing that a file says about itself.
type Tag struct {
	Name  string
	Value value.Value
}

// Tags are a file's tags, in the file's order.
type Tags []Tag

// Get returns the first tag called name, ignoring case and underscores.
func (t Tags) Get(name string) value.Value {
	for _, tag := range t {
		if SameName(tag.Name, name) {
			return tag.Value
		}
	}
	return value.Value{}
}

// SameName reports whether a and b name one tag, as album_artist and AlbumArtist do.
func SameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// textValue returns s without its padding. A blank tag has no value.
func textValue(s string) value.Value {
	if s = strings.Trim(s, " \t\r\n\x00"); s == "" {
		return value.Value{}
	}
	return value.OfText(s)
}
