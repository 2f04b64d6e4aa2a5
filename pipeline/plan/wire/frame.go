package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"
)

// HeadSize is the length of a frame's head: the payload's length (4 bytes), the
// payload's XXH3 (8) and the low half of the XXH3 of those twelve (4).
const HeadSize = 16

// Magic returns the line that starts a file of this kind and version.
func Magic(kind string, version int) []byte {
	return fmt.Appendf(nil, "filemill %s %d\n", kind, version)
}

// ErrLater says that a file is in a format of a later release.
var ErrLater = errors.New("upgrade filemill")

// CutMagic returns what follows the first line of data, which must be Magic's
// for the latest version or an earlier one, and that version.
func CutMagic(data []byte, kind string, latest int) (rest []byte, version int, err error) {
	for version := latest; version > 0; version-- {
		if rest, ok := bytes.CutPrefix(data, Magic(kind, version)); ok {
			return rest, version, nil
		}
	}
	if _, err := fmt.Sscanf(string(data[:min(len(data), 32)]), "filemill "+kind+" %d\n", &version); err == nil && version > latest {
		return nil, 0, fmt.Errorf("it is a version %d %s, and this filemill reads version %d: %w", version, kind, latest, ErrLater)
	}
	return nil, 0, fmt.Errorf("it is not a filemill %s", kind)
}

// AppendFrame appends payload, behind its head, to dst.
func AppendFrame(dst, payload []byte) []byte {
	return append(appendHead(dst, int64(len(payload)), xxh3.Hash(payload)), payload...)
}

func appendHead(dst []byte, size int64, hash uint64) []byte {
	start := len(dst)
	dst = binary.LittleEndian.AppendUint32(dst, uint32(size))
	dst = binary.LittleEndian.AppendUint64(dst, hash)
	return binary.LittleEndian.AppendUint32(dst, uint32(xxh3.Hash(dst[start:])))
}

// FrameSize returns the size of the whole frame whose head starts data.
func FrameSize(data []byte) (size int64, ok bool) {
	if len(data) < HeadSize || binary.LittleEndian.Uint32(data[12:]) != uint32(xxh3.Hash(data[:12])) {
		return 0, false
	}
	return HeadSize + int64(binary.LittleEndian.Uint32(data)), true
}

// CutFrame returns the payload of the sound frame that starts data, and what follows it.
func CutFrame(data []byte) (payload, rest []byte, ok bool) {
	size, ok := FrameSize(data)
	if !ok || size > int64(len(data)) || binary.LittleEndian.Uint64(data[4:]) != xxh3.Hash(data[HeadSize:size]) {
		return nil, data, false
	}
	return data[HeadSize:size], data[size:], true
}

// Torn reports whether data, which starts with an unsound frame, can be a last
// write that was cut short: that is, whether no later frame was begun.
func Torn(data []byte) bool {
	if size, ok := FrameSize(data); ok {
		return size >= int64(len(data))
	}
	for i := range data {
		if _, ok := FrameSize(data[i:]); ok {
			return false
		}
	}
	return true
}
