package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc64"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// digest stands for a result: its items, in any order.
type digest struct {
	items int
	sum   uint64
}

func (d *digest) add(parts ...string) {
	d.items++
	d.sum += crc64.Checksum([]byte(strings.Join(parts, "\x00")), crc64.MakeTable(crc64.ECMA))
}

// check adds the items of what a tool has just done to d.
type check func(s *site, d *digest) error

// printed makes a check of a tool's standard output.
func printed(read func(out []byte, d *digest) error) check {
	return func(s *site, d *digest) error {
		out, err := os.ReadFile(s.path("out"))
		if err != nil {
			return err
		}
		return read(out, d)
	}
}

// matches takes the groups of each match as an item.
func matches(pattern string) check {
	return printed(func(out []byte, d *digest) error {
		re := regexp.MustCompile(pattern)
		for line := range bytes.Lines(out) {
			if groups := re.FindStringSubmatch(string(line)); groups != nil {
				d.add(groups[1:]...)
			}
		}
		return nil
	})
}

// csvRows takes each row as an item, but for a header that not every tool can write.
func csvRows(optionalHeader ...string) check {
	return printed(func(out []byte, d *digest) error {
		r := csv.NewReader(bytes.NewReader(out))
		r.ReuseRecord = true
		for {
			cells, err := r.Read()
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if !slices.Equal(cells, optionalHeader) {
				d.add(cells...)
			}
		}
	})
}

// jsonLines takes each line's keys and values, which must be text, as an item.
func jsonLines() check {
	return printed(func(out []byte, d *digest) error {
		for line := range bytes.Lines(out) {
			var record map[string]string
			if err := json.Unmarshal(line, &record); err != nil {
				return err
			}
			var pairs digest
			for key, value := range record {
				pairs.add(key, value)
			}
			d.items, d.sum = d.items+1, d.sum+pairs.sum*pairs.sum // Squared, so that a value counts with its own record.
		}
		return nil
	})
}

// twins takes each set of duplicates as an item, from filemill's preview or from paragraphs of paths.
func twins() check {
	return printed(func(out []byte, d *digest) error {
		sets := map[string][]string{}
		for _, m := range regexp.MustCompile(`(?m)^trash (.+) \(same as (.+)\)$`).FindAllStringSubmatch(string(out), -1) {
			sets[m[2]] = append(sets[m[2]], m[1])
		}
		if len(sets) == 0 {
			for paragraph := range strings.SplitSeq(strings.TrimSpace(string(out)), "\n\n") {
				paths := strings.Split(paragraph, "\n")
				sets[paths[0]] = paths[1:]
			}
		}
		for first, paths := range sets {
			names := []string{filepath.Base(first)}
			for _, path := range paths {
				names = append(names, filepath.Base(path))
			}
			d.add(slices.Sorted(slices.Values(names))...)
		}
		return nil
	})
}

// changes takes each moved, new or missing file as an item, a new one with its content as normal gives it.
func changes(normal func(string) string) check {
	return func(s *site, d *digest) error {
		present := map[mark]bool{}
		_, err := s.walk("in", func(path string, m mark) error {
			original, known := s.originals[m]
			if present[m] = true; !known {
				content, err := os.ReadFile(s.path(path))
				d.add(path, normal(string(content)))
				return err
			} else if original != path {
				d.add(original, path)
			}
			return nil
		})
		for m, path := range s.originals {
			if !present[m] {
				d.add(path)
			}
		}
		return err
	}
}

func exactly(text string) string { return text }
func wordsOf(text string) string { return strings.Join(strings.Fields(text), " ") }

// untouched wants the input as it was generated.
func untouched(s *site, d *digest) error {
	if err := changes(exactly)(s, d); err != nil || d.items > 0 {
		return errors.Join(err, fmt.Errorf("%d files are not as they were", d.items))
	}
	d.add("untouched")
	return nil
}
