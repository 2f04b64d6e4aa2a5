package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
)

const megabyte = 1_000_000

// content writes a file of about size bytes.
type content func(b *bytes.Buffer, r *rand.Rand, size int)

func (c content) bytes(r *rand.Rand, size int) []byte {
	var b bytes.Buffer
	c(&b, r, size)
	return b.Bytes()
}

// single is an input of one file.
func single(name string, c content, size int) input {
	return input{name: name, size: size, make: func(add adder, r *rand.Rand, size int) { add(name, c.bytes(r, size)) }}
}

// many is an input of files of about each bytes, in one folder.
func many(name string, c content, files, each int) input {
	return input{name: fmt.Sprint(name, each), size: files, make: func(add adder, r *rand.Rand, files int) {
		for i := range files {
			add(fmt.Sprintf("%05d-%s", i, name), c.bytes(r, each/2+r.IntN(each)))
		}
	}}
}

func fixed(in input) input {
	in.fixed = true
	return in
}

// album is empty photos with a camera's names, in folders.
func album(files, folders int) input {
	return input{name: fmt.Sprint("album", folders), size: files, make: func(add adder, r *rand.Rand, files int) {
		for i := range files {
			add(fmt.Sprintf("roll %03d/IMG_%06d%s.%s", i*folders/files, i,
				pick(r, "", "", "", "", " (1)", "_edited", " Zürich", "_東京"), pick(r, "jpg", "jpg", "jpg", "JPG", "png", "heic")), nil)
		}
	}}
}

// types lists the folders that downloads are sorted into, each with its extensions.
func types() [][]string {
	return [][]string{words("images jpg png gif"), words("documents pdf docx txt"), words("spreadsheets xlsx csv"),
		words("audio mp3 flac"), words("video mp4 mkv"), words("archives zip 7z"), words("installers deb exe")}
}

func downloads(files int) input {
	return input{name: "downloads", size: files, make: func(add adder, r *rand.Rand, files int) {
		for i := range files {
			name := strings.ReplaceAll(phrase(r, 1+r.IntN(3)), " ", pick(r, " ", "-", "_"))
			add(fmt.Sprintf("%s %d.%s", name, i, pick(r, pick(r, types()...)[1:]...)), content(noise).bytes(r, 100+r.IntN(2000)))
		}
	}}
}

// copies is files of 125 KB on average. One in ten is a copy of a recent one,
// and one in fifty differs from one only in its last byte.
func copies(files int) input {
	return input{name: "copies", size: files, make: func(add adder, r *rand.Rand, files int) {
		var recent [][]byte
		for i := range files {
			var data []byte
			switch {
			case i%10 == 9:
				data = pick(r, recent...)
			case i%50 == 25:
				data = bytes.Clone(pick(r, recent...))
				data[len(data)-1]++
			default:
				data = content(noise).bytes(r, 1000+int(r.ExpFloat64()*124_000))
			}
			recent = append(recent[max(len(recent)-50, 0):], data)
			add(fmt.Sprintf("shelf %02d/item-%05d.bin", r.IntN(40), i), data)
		}
	}}
}

// ledger is a table of rows that an append has made, and a new file for it.
func ledger(rows int) input {
	return input{name: "ledger", size: rows, make: func(add adder, r *rand.Rand, rows int) {
		b := bytes.NewBufferString(strings.TrimSpace(orderHeader) + ",file\n")
		for i := range rows {
			fmt.Fprintf(b, "%s,day-%d.csv\n", orderLine(r, i), i/1000)
		}
		add("ledger.csv", b.Bytes())
		add("today.csv", content(ordersCSV).bytes(r, 100_000))
	}}
}

func noise(b *bytes.Buffer, r *rand.Rand, size int) {
	for b.Grow(size + 8); b.Len() < size; {
		b.Write(binary.LittleEndian.AppendUint64(b.AvailableBuffer(), r.Uint64()))
	}
	b.Truncate(size)
}
