package codec

import (
	"strings"

	"filemill/rules/content/charset"
	"filemill/rules/records/stream"
)

// settleEncoding makes Fallback, or what XML declares, the file's Encoding if its text is not UTF-8.
// The first bad byte may be the file's last, so this can read all of it, unless it is a log.
func (f *file) settleEncoding() error {
	if declared := xmlEncoding(stream.View(f.head.raw)); declared != "" && f.documentKind() == "" {
		f.Fallback = declared
	}
	if f.Fallback == "" || f.Encoding != "" || !f.isBareText() || f.decodesByLine() {
		return nil
	}
	if isUTF8, err := f.isUTF8(); isUTF8 || err != nil {
		return err
	}
	f.Encoding, f.head.returns = f.Fallback, false
	var err error
	f.head.text, err = f.decodeHead()
	return err
}

// isBareText reports whether a job's encoding applies to the file. It does not to one that names
// its own, nor to a binary file, which any encoding would turn into text.
func (f *file) isBareText() bool {
	switch {
	case charset.HasUTF16Mark(f.head.raw) || f.documentKind() != "" || formatOfExtension(f.ext) == Email:
		return false
	case !f.isBinary():
		return true
	case f.binaryKind() != "":
		return false
	}
	return charset.IsUTF16(f.Fallback) || !strings.ContainsAny(f.head.text, "\x01\x02\x03\x04\x05\x06")
}

func (f *file) isUTF8() (bool, error) {
	r, err := f.unpacked()
	if err != nil {
		return false, err
	}
	defer r.Close()
	isUTF8, isCut, err := charset.Scan(r, f.Fallback, len(f.head.raw))
	isGrowing := f.ext == Log // Its last character may be half written.
	return isUTF8 && (!isCut || isGrowing), err
}
