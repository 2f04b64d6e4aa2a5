package doc

import (
	"strings"
	"testing"
)

func TestFooterBelowBase64(t *testing.T) {
	for body, want := range map[string]string{
		"dGVh\n\nSent by the list\n":           "tea\nSent by the list\n",
		"dGVh\r\nSent by the list\r\n":         "tea\nSent by the list\r\n",
		"dGU=\nhttps://example.org/leave\n":    "te\nhttps://example.org/leave\n",
		"dGVh\n\ndGVh\n\nThanks\n\nThe list\n": "teatea\nThanks\n\nThe list\n",
		"dGVh\n\ndGU\n":                        "teate",
	} {
		if got, err := fromBase64([]byte(body)); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v", body, got, err)
		}
	}
	if _, err := fromBase64([]byte("dGVh\n\ndG !h\n" + strings.Repeat("dGVh", 19) + "\n")); err == nil {
		t.Error("damage passes for a footer")
	}
}
