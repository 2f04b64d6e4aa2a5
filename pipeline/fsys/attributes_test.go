package fsys

import (
	"io/fs"
	"testing"
)

func TestWindowsAttributes(t *testing.T) {
	for a, want := range map[attributes][2]bool{
		0x20: {}, 0x22: {true}, 0x14: {true},
		0x80420:  {},            // OneDrive: always keep on this device
		0x501620: {false, true}, // OneDrive: online only
		0x40020:  {false, true},
	} {
		if got := [2]bool{a.hidden(), a.inCloud()}; got != want {
			t.Errorf("%#x: hidden and in the cloud are %v", a, got)
		}
	}
}

func TestOnlyACloudFileBecomesRegular(t *testing.T) {
	for tag, want := range map[uint32]fs.FileMode{0x9000001a: 0, 0x9000601a: 0, 0xa0000003: fs.ModeIrregular, 0x8000001b: fs.ModeIrregular} {
		if got := withReparseTag(fs.ModeIrregular|fs.ModeDir, tag); got != want|fs.ModeDir {
			t.Errorf("%#x: %v", tag, got)
		}
	}
}

func TestDataless(t *testing.T) {
	if !isDataless(0x40000020) || isDataless(0x20) {
		t.Error("only SF_DATALESS counts, and not the flag of a compressed file")
	}
}
