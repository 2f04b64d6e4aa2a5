package archive

import (
	"strings"
	"testing"
)

func TestAttachedName(t *testing.T) {
	const pdf, bytes = "%PDF-1.4\n", "application/octet-stream"
	for _, c := range [][4]string{
		{"Bill.PDF", bytes, pdf, "Bill.PDF"},
		{".PDF", bytes, pdf, "attachment.PDF"},
		{"", bytes, pdf, "attachment.pdf"},
		{"", "text/csv", "a", "attachment.csv"},
		{"", "message/rfc822", "From: a", "attachment.eml"},
		{"", bytes, "\x00\x01", "attachment"},
		{"..", bytes, pdf, "attachment.pdf"},
		{"No. 2026.001", bytes, pdf, "No. 2026.001.pdf"},
		{"bill.bin", bytes, pdf, "bill.bin.pdf"},
		{"bill.pdf. ", bytes, pdf, "bill.pdf"},
		{"notes.xyz", bytes, "text", "notes.xyz"},
		{`C:\Users\a\bill.pdf`, bytes, pdf, "bill.pdf"},
		{"../../.profile", bytes, "\x00", "profile"},
		{"a:b\n\u202e.pdf", bytes, pdf, "a_b__.pdf"},
		{"CON.pdf", bytes, pdf, "CON_.pdf"},
		{strings.Repeat("ä", 200) + ".pdf", bytes, pdf, strings.Repeat("ä", 125) + ".pdf"},
	} {
		if got := AttachedName(c[0], c[1], []byte(c[2])); got != c[3] {
			t.Errorf("%q as %s: got %q, want %q", c[0], c[1], got, c[3])
		}
	}
}
