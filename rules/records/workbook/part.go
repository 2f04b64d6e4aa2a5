package workbook

import "strings"

// Part returns the name, inside the archive, of the XML of a sheet whose Rows could be read.
func (b *Book) Part(sheet string) string { return b.parts[strings.ToLower(b.sheet(sheet).part)].Name }

// In1904 reports whether the workbook counts its days from 1904.
func (b *Book) In1904() bool { return b.in1904 }
