package step

import (
	"path/filepath"
	"time"

	"filemill/rules/content/media"
	"filemill/rules/value"
)

type fact struct {
	name    string
	kind    value.Kind
	traits  uint16
	get     getter
	choices []string
}

// facts lists what conditions and templates can know of a file.
func facts() []fact {
	return []fact{
		{name: "name", kind: value.Text, traits: FromName, get: plain((*File).Stem)},
		{name: "ext", kind: value.Text, get: plain((*File).Ext)},
		{name: "filename", kind: value.Text, traits: FromName | WithExt, get: plain(func(f *File) string { return f.Name })},
		{name: "dir", kind: value.Text, traits: Trusted | FromFolder, get: plain((*File).relDir)},
		{name: "path", kind: value.Text, traits: Trusted | FromFolder | FromName | WithExt, get: plain((*File).Rel)},
		{name: "parent", kind: value.Text, traits: FromFolder, get: plain(func(f *File) string { return filepath.Base(f.Dir.Path) })},
		{name: "type", kind: value.Text, get: plain(func(f *File) string { return media.Type(f.Ext()) }), choices: media.Types()},
		{name: "size", kind: value.Number, get: func(f *File) (value.Value, error) { n, err := f.Size(); return value.OfInt(n), err }},
		{name: "empty", kind: value.Bool, get: (*File).empty},
		{name: "mime", kind: value.Text, get: ofBody((*Source).mime)},
		{name: "hash", kind: value.Text, get: ofBody((*Source).hash)},
		{name: "text", kind: value.Text, get: (*File).text},
		{name: "modified", kind: value.DateTime, traits: IsDate, get: moment((*File).Modified)},
		{name: "created", kind: value.DateTime, traits: IsDate, get: moment((*File).created)},
		{name: "taken", kind: value.DateTime, traits: IsDate, get: moment(func(f *File) (time.Time, error) { return f.Source.taken() })},
		{name: "date", kind: value.DateTime, traits: IsDate, get: moment((*File).date)},
		{name: "age", kind: value.Duration, get: (*File).age},
		{name: "count", kind: value.Number, traits: FromStep, get: (*File).Count},
		{name: "seq", kind: value.Number, traits: IsSeq, get: func(*File) (value.Value, error) { return value.OfInt(0), nil }}, // rename fills it in
	}
}

func plain(get func(*File) string) getter {
	return func(f *File) (value.Value, error) { return value.OfText(get(f)), nil }
}

func ofBody(get func(*Source) (string, error)) getter {
	return func(f *File) (value.Value, error) {
		text, err := get(f.Body())
		return textOrMissing(text), err
	}
}

func textOrMissing(text string) value.Value {
	if text == "" {
		return value.Value{}
	}
	return value.OfText(text)
}

func moment(get func(*File) (time.Time, error)) getter {
	return func(f *File) (value.Value, error) {
		t, err := get(f)
		if err != nil || t.IsZero() {
			return value.Value{}, err
		}
		return value.OfDateTime(t), nil
	}
}

func tag(key string, read func(*Source) (media.Tags, error)) getter {
	return func(f *File) (value.Value, error) {
		tags, err := read(f.Source)
		return tags.Get(key), err
	}
}

// Size returns the file's bytes, or those of all the files below a folder.
func (f *File) Size() (int64, error) {
	stamp, err := f.Body().Stat()
	if err != nil || !f.IsDir() {
		return stamp.Size, err
	}
	survey, err := f.Source.survey()
	return survey.Bytes, err
}

func (f *File) empty() (value.Value, error) {
	stamp, err := f.Body().Stat()
	if err != nil || !f.IsDir() {
		return value.OfBool(stamp.Size == 0), err
	}
	entries, err := f.Source.dir.Child(f.Source.name).Listing()
	return value.OfBool(len(entries) == 0), err
}

// Modified returns when the file was last written, in the job's zone.
func (f *File) Modified() (time.Time, error) {
	stamp, err := f.Source.Stat()
	return time.Unix(0, stamp.Modified).In(f.Source.session.Zone), err
}

func (f *File) created() (time.Time, error) {
	born, err := f.Source.born()
	return born.In(f.Source.session.Zone), err
}

func (f *File) date() (time.Time, error) {
	if taken, err := f.Source.taken(); err != nil || !taken.IsZero() {
		return taken, err
	}
	return f.Modified()
}

// age takes the last change of any kind where a disk keeps no birth time, so
// that a fresh download is never taken for an old one. A folder is as young as anything in it.
func (f *File) age() (value.Value, error) {
	born, err := f.Source.born()
	if err != nil {
		return value.Value{}, err
	}
	stamp, _ := f.Source.Stat() // born has read it
	arrived := stamp.Changed
	if !born.IsZero() {
		arrived = born.UnixNano()
	}
	inside, err := f.Source.survey()
	return value.OfDuration(f.Source.session.Now.Sub(time.Unix(0, max(arrived, stamp.Modified, inside.Changed)))), err
}
