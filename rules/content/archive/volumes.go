package archive

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"filemill/rules/ascii"
)

// Name is what a file's name says of the archive that it is, or is a volume of.
type Name struct {
	Whole string // the name that the archive would have as one file
	Later bool   // it is a volume, and not the one to open
	// Volume returns the name of the nth volume after the first. It is nil if there can be none.
	Volume func(n int) string
}

var volumeName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^(.+)\.(?:(\d{3,4})|(part)(\d{1,4})(\.rar)|[rz]\d\d)$`)
})

// Named reports whether a file's name is that of an archive that can be opened, or of a volume of one.
func Named(filename string) (Name, bool) {
	counted := func(whole, before, digits, after string) Name {
		first, _ := strconv.Atoi(digits)
		return Name{whole, first > 1, func(n int) string { return fmt.Sprintf("%s%0*d%s", before, len(digits), first+n, after) }}
	}
	switch m := volumeName().FindStringSubmatch(filename); {
	case m == nil && strings.HasSuffix(strings.ToLower(filename), ".rar"):
		stem, letter := filename[:len(filename)-3], filename[len(filename)-3]
		return Name{Whole: filename, Volume: func(n int) string { // .r00 to .r99, then .s00
			return fmt.Sprintf("%s%c%02d", stem, int(letter)+(n-1)/100, (n-1)%100)
		}}, stem != "."
	case m == nil:
		return Name{Whole: filename}, hasEnding(filename)
	case m[2] != "":
		if !hasEnding(m[1]) {
			return Name{}, false
		}
		return counted(m[1], m[1]+".", m[2], ""), true
	case m[3] != "":
		return counted(m[1]+m[5], m[1]+"."+m[3], m[4], m[5]), true
	}
	return Name{Whole: filename, Later: true}, true
}

func hasEnding(filename string) bool {
	parts := strings.Split(strings.ToLower(strings.TrimPrefix(filename, ".")), ".")[1:]
	if len(parts) == 0 {
		return false
	}
	switch parts[len(parts)-1] {
	case "zip", "7z", "rar", "tar", "tgz", "tbz", "tbz2", "txz", "tzst":
		return true
	case "gz", "bz2", "xz", "zst":
		return len(parts) > 1 && parts[len(parts)-2] == "tar"
	}
	return false
}

// Volumes are the files of one archive, in order. Most archives have one.
type Volumes struct {
	Files []*io.SectionReader
	Next  string // the name that one more would have, or "" if there can be none
}

// Size returns the bytes in all of them.
func (v Volumes) Size() (size int64) {
	for _, f := range v.Files {
		size += f.Size()
	}
	return size
}

// ReadAt reads the volumes as one file.
func (v Volumes) ReadAt(p []byte, at int64) (total int, err error) {
	for _, f := range v.Files {
		if at >= f.Size() {
			at -= f.Size()
			continue
		}
		want := int(min(int64(len(p)-total), f.Size()-at))
		n, err := f.ReadAt(p[total:total+want], at)
		if total, at = total+n, 0; n < want {
			return total, err
		} else if total == len(p) {
			return total, nil
		}
	}
	return total, io.EOF
}

// isCut reports whether the volumes are one file cut in pieces, as x.7z.001 is. Each of a rar's own has a header.
func (v Volumes) isCut() bool {
	digits := v.Next[strings.LastIndexByte(v.Next, '.')+1:]
	return digits != "" && ascii.AllDigits(digits)
}

// apart returns the files that each start with a header.
func (v Volumes) apart() []*io.SectionReader {
	if v.isCut() {
		return []*io.SectionReader{io.NewSectionReader(v, 0, v.Size())}
	}
	return v.Files
}

func (v Volumes) missing() error {
	return refusal{fmt.Errorf("its volume %q is missing: put all the volumes in one folder", v.Next)}
}

// explained says that the next piece may be missing, if err is that a cut file ends too early.
func (v Volumes) explained(err error) error {
	if v.isCut() && errors.Is(err, errCutShort) {
		return fmt.Errorf("its volume %q is missing, or one before it is cut short: put all the volumes in one folder", v.Next)
	}
	return err
}
