package fsys

import "io/fs"

// What Windows and macOS say of a file. The numbers are those in their documents,
// and are kept apart from the system calls so that any system can test them.

// attributes are a file's FILE_ATTRIBUTE bits on Windows.
type attributes uint32

const (
	attributeHidden             attributes = 0x2
	attributeSystem             attributes = 0x4
	attributeOffline            attributes = 0x1000
	attributeRecallOnOpen       attributes = 0x40000
	attributeRecallOnDataAccess attributes = 0x400000
)

func (a attributes) hidden() bool { return a&(attributeHidden|attributeSystem) != 0 }

func (a attributes) inCloud() bool {
	return a&(attributeOffline|attributeRecallOnOpen|attributeRecallOnDataAccess) != 0
}

// withReparseTag corrects the mode that Go gives a cloud provider's file or folder, which it calls irregular.
func withReparseTag(mode fs.FileMode, tag uint32) fs.FileMode {
	const cloud, variants = 0x9000001a, 0xf000 // IO_REPARSE_TAG_CLOUD, and _1 to _F
	if tag&^variants == cloud {
		return mode &^ fs.ModeIrregular
	}
	return mode
}

// isDataless reads a file's flags on macOS, where SF_DATALESS marks one whose bytes are elsewhere.
func isDataless(flags uint32) bool { return flags&0x40000000 != 0 }
