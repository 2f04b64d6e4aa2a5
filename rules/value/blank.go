package value

import "strings"

// IsBlank reports whether v is missing, or text such as an empty cell.
func (v Value) IsBlank() bool {
	if v.text != "" && v.text[0]-'!' <= '~'-'!' {
		return false
	}
	return v.IsMissing() || v.kind == Text && strings.TrimSpace(v.text) == ""
}
