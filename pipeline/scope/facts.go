package scope

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/tree"
	"filemill/rules/content/archive"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/slip"
	"filemill/rules/value"
)

type fact struct {
	name    string
	kind    value.Kind
	traits  uint16
	get     tree.Getter
	choices []string
}

// facts lists what conditions and templates can know of a file.
func (v *Variables) facts() []fact {
	return []fact{
		{name: "name", kind: value.Text, traits: FromName, get: plain((*tree.File).Stem)},
		{name: "ext", kind: value.Text, get: plain((*tree.File).Ext)},
		{name: "filename", kind: value.Text, traits: FromName | WithExt, get: plain(func(f *tree.File) string { return f.Name })},
		{name: "dir", kind: value.Text, traits: Trusted | FromFolder, get: plain((*tree.File).RelDir)},
		{name: "path", kind: value.Text, traits: Trusted | FromFolder | FromName | WithExt, get: plain((*tree.File).Rel)},
		{name: "parent", kind: value.Text, traits: FromFolder, get: plain(func(f *tree.File) string { return filepath.Base(f.Dir.Path) })},
		{name: "type", kind: value.Text, get: plain(typeOf), choices: media.Types()},
		{name: "size", kind: value.Number, traits: Grows, get: size},
		{name: "empty", kind: value.Bool, get: empty},
		{name: "mime", kind: value.Text, get: ofBody((*facts.Content).MIME)},
		{name: "hash", kind: value.Text, get: ofBody((*facts.Content).Hash)},
		{name: "text", kind: value.Text, get: text},
		{name: "modified", kind: value.DateTime, traits: IsDate, get: moment(v.modified)},
		{name: "created", kind: value.DateTime, traits: IsDate, get: moment(v.created)},
		{name: "taken", kind: value.DateTime, traits: IsDate, get: moment(v.taken)},
		{name: "name_date", kind: value.DateTime, traits: IsDate | FromName, get: moment(v.nameDate)},
		{name: "date", kind: value.DateTime, traits: IsDate, get: moment(v.date)},
		{name: "age", kind: value.Duration, traits: IsClock, get: v.age},
		{name: "count", kind: value.Number, traits: FromStep, get: Count.Of},
		{name: "seq", kind: value.Number, traits: IsSeq, get: func(*tree.File) (value.Value, error) { return value.OfInt(0), nil }}, // rename fills it in
	}
}

// fact returns the variable for a fact, which may have `file.` in front, or nil.
func (v *Variables) fact(name string) *lang.Var {
	short := strings.TrimPrefix(name, "file.")
	group, key, _ := strings.Cut(short, ".")
	switch {
	case short == "now":
		return v.fixed(name, value.OfDateTime(v.Now.In(v.Zone)), IsDate|IsClock)
	case group == "env" && key != "":
		text, _ := v.Env(key)
		return v.fixed(name, textOrMissing(text), Trusted)
	case group == "exif" && hasTag(media.ExifNames(), key):
		return v.ofFile(lang.Var{Name: name}, tag(key, func(f *tree.File) (media.Tags, error) { return f.Source.Content().Exif(firstExt(f)) }))
	case short == "album.title":
		return v.ofFile(lang.Var{Name: name, Kind: value.Text}, v.album(func(a media.Album) string { return a.Title }))
	case short == "album.artist":
		return v.ofFile(lang.Var{Name: name, Kind: value.Text}, v.album(func(a media.Album) string { return a.Artist }))
	case short == "album.disc":
		return v.ofFile(lang.Var{Name: name}, discOf)
	case group == "audio" && hasTag(media.AudioNames(), key):
		return v.ofFile(lang.Var{Name: name}, tag(key, func(f *tree.File) (media.Tags, error) { return f.Source.Content().Audio(f.Opener().Encoding) }))
	}
	for _, f := range v.facts() {
		if f.name == short {
			return v.ofFile(lang.Var{Name: name, Kind: f.kind, Traits: f.traits, Choices: f.choices}, f.get)
		}
	}
	return nil
}

// hasTag accepts the usual tags, and any other name that does not look like one of them misspelt.
func hasTag(usual []string, key string) bool {
	if slices.ContainsFunc(usual, func(name string) bool { return media.SameName(name, key) }) {
		return true
	}
	return key != "" && slip.Nearest(key, usual) == ""
}

func plain(get func(*tree.File) string) tree.Getter {
	return func(f *tree.File) (value.Value, error) { return value.OfText(get(f)), nil }
}

// typeOf knows a volume, such as x.7z.001 or x.r00, by more than its extension.
func typeOf(f *tree.File) string {
	kind := media.Type(f.Ext())
	if kind == "other" && !f.IsDir() {
		if _, ok := archive.Named(f.Name); ok {
			return "archives"
		}
	}
	return kind
}

func ofBody(get func(*facts.Content) (string, error)) tree.Getter {
	return func(f *tree.File) (value.Value, error) {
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

func moment(get func(*tree.File) (time.Time, error)) tree.Getter {
	return func(f *tree.File) (value.Value, error) {
		t, err := get(f)
		if err != nil || t.IsZero() {
			return value.Value{}, err
		}
		return value.OfDateTime(t), nil
	}
}

func tag(key string, read func(*tree.File) (media.Tags, error)) tree.Getter {
	return func(f *tree.File) (value.Value, error) {
		tags, err := read(f)
		return tags.Get(key), err
	}
}

// firstExt returns the extension that f had before any step, which says how to read its tags.
func firstExt(f *tree.File) string {
	_, ext := naming.Split(f.Source.Name())
	return strings.ToLower(ext)
}

func size(f *tree.File) (value.Value, error) {
	n, err := f.Size()
	return value.OfInt(n), err
}

func empty(f *tree.File) (value.Value, error) {
	stamp, err := f.Body().Stat()
	if err != nil || !f.IsDir() {
		return value.OfBool(stamp.Size == 0), err
	}
	entries, err := f.Source.Dir.Child(f.Source.Name()).Listing()
	return value.OfBool(len(entries) == 0), err
}

func text(f *tree.File) (value.Value, error) {
	if f.IsDir() {
		return value.Value{}, nil
	}
	text, err := f.Opener().Text(f.Body(), f.Name)
	return textOrMissing(text), err
}

func (v *Variables) modified(f *tree.File) (time.Time, error) {
	stamp, err := f.Source.Content().Stat()
	return time.Unix(0, stamp.Modified).In(v.Zone), err
}

func (v *Variables) created(f *tree.File) (time.Time, error) {
	born, err := f.Source.Content().Born()
	return born.In(v.Zone), err
}

func (v *Variables) taken(f *tree.File) (time.Time, error) {
	ext := firstExt(f)
	taken, err := f.Source.Content().Taken(ext, v.Zone)
	kind := media.Type(ext)
	if err != nil || !taken.IsZero() || kind != "images" && kind != "video" && kind != "other" {
		return taken, err
	}
	// What a sidecar says is not kept with the photo's content: the next run may find the two apart.
	sidecars := f.Source.Sidecars()
	if len(sidecars) == 0 {
		return taken, nil
	}
	if kind == "other" { // It may be a photo that has lost its extension.
		if mime, err := f.Source.Content().MIME(); !strings.HasPrefix(mime, "image/") && !strings.HasPrefix(mime, "video/") {
			return taken, err
		}
	}
	for _, wanted := range media.SidecarsOf(f.Source.Name(), f.Source.Records()) {
		if sidecar := sidecars[naming.Fold(wanted.Name)]; sidecar != nil {
			taken, err = facts.Read(sidecar.Content(), func(r *io.SectionReader) (time.Time, error) { return wanted.Taken(r, v.Zone) })
			if err != nil {
				return taken, fmt.Errorf("its sidecar %s: %w", sidecar.Name(), err)
			} else if !taken.IsZero() {
				break
			}
		}
	}
	return taken, nil
}

func (v *Variables) nameDate(f *tree.File) (time.Time, error) {
	return media.DateInName(f.Name, v.Zone), nil
}

func (v *Variables) date(f *tree.File) (time.Time, error) {
	if taken, err := v.taken(f); err != nil || !taken.IsZero() {
		return taken, err
	}
	return v.modified(f)
}

// age takes the last change of any kind where a disk keeps no birth time, so
// that a fresh download is never taken for an old one. A folder is as young as anything in it.
func (v *Variables) age(f *tree.File) (value.Value, error) {
	content := f.Source.Content()
	born, err := content.Born()
	if err != nil {
		return value.Value{}, err
	}
	stamp, _ := content.Stat() // Born has read it.
	arrived := stamp.Changed
	if !born.IsZero() {
		arrived = born.UnixNano()
	}
	inside, err := content.Survey()
	return value.OfDuration(v.Now.Sub(time.Unix(0, max(arrived, stamp.Modified, inside.Changed)))), err
}
