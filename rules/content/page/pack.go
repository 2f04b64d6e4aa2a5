package page

import (
	"bytes"
	"encoding/gob"
)

// Pack returns pages as bytes, to be kept.
func Pack(pages []Page) []byte {
	var data bytes.Buffer
	_ = gob.NewEncoder(&data).Encode(pages) // Neither the type nor the buffer can fail it.
	return data.Bytes()
}

// Unpack is the reverse of Pack.
func Unpack(data []byte) (pages []Page, ok bool) {
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(&pages)
	return pages, err == nil
}
