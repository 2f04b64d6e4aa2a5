package scope

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/facts"
	"filemill/pipeline/tree"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
	"filemill/rules/value"
)

// shelves has the tracks that a job takes, by their folder. Each run and rehearsal has folders of its own.
type shelves struct {
	mu       sync.Mutex
	byFolder map[*tree.Folder]*shelf
	discs    map[*tree.Folder][]*shelf // by the folder above: those of CD1, CD2 and the like
}

// shelf is the tracks in one folder, or in the folders of one album's discs.
type shelf struct {
	title  string // what the names of those folders start with
	tracks []*tree.Source
	albums facts.Lazy[map[*tree.Source]media.Album] // under nil, the one that all the tracks are of
}

// Meet tells the facts that depend on a file's neighbours which files a run has found.
func (v *Variables) Meet(sources []*tree.Source) {
	if v.shelves == nil {
		return
	}
	v.shelves.mu.Lock()
	defer v.shelves.mu.Unlock()
	for _, s := range sources {
		if s.OnDisk() && isTrack(s) {
			shelf := v.shelves.of(s.Dir)
			shelf.tracks = append(shelf.tracks, s)
		}
	}
}

// of returns the shelf for a folder's tracks, which it makes if need be.
func (s *shelves) of(dir *tree.Folder) *shelf {
	if s.byFolder[dir] == nil {
		title, disc := discFolder(dir)
		found := &shelf{title: title}
		if discs := s.discs[dir.Parent()]; disc != "" {
			if i := slices.IndexFunc(discs, func(other *shelf) bool { return other.title == title }); i >= 0 {
				found = discs[i]
			} else {
				s.discs[dir.Parent()] = append(discs, found)
			}
		}
		s.byFolder[dir] = found
	}
	return s.byFolder[dir]
}

var discName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(|.*[^a-z])(?:cd|dis[ck])[ _.-]?0*([1-9]\d?)(?:\D|$)`)
})

// discFolder takes apart a folder's name such as "The Wall (Disc 2)". Any other name has no disc.
func discFolder(dir *tree.Folder) (title, disc string) {
	if parts := discName().FindStringSubmatch(filepath.Base(dir.Path)); parts != nil {
		return parts[1], parts[2]
	}
	return "", ""
}

func isTrack(s *tree.Source) bool {
	_, ext := naming.Split(s.Name())
	return s.Type.IsRegular() && media.Type(strings.ToLower(ext)) == "audio"
}

// discAndTrack matches a name such as "2-03 Intro".
var discAndTrack = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([1-9]\d?)-0*(\d+)[ ._]`) })

// trackTags returns a track's tags. Where they know of no second disc, its folder or its name may, since many rippers call every disc 1 of 1.
func trackTags(track *tree.Source, encoding string) (media.Tags, error) {
	tags, err := track.Content().Audio(encoding)
	atMostOne := func(tag string) bool { return cmp.Or(tags.Get(tag).String(), "1") == "1" }
	_, disc := discFolder(track.Dir)
	if named := discAndTrack().FindStringSubmatch(track.Name()); disc == "" && named != nil && named[2] == strings.TrimLeft(tags.Get("track").String(), "0") {
		disc = named[1]
	}
	if disc != "" && atMostOne("disc") && atMostOne("discs") {
		tags = append(media.Tags{{Name: "disc", Value: value.OfNumber(disc)}, {Name: "discs"}}, tags...)
	}
	return tags, err
}

// discOf returns the number of a track's disc, unless that is the album's only one.
func discOf(f *tree.File) (value.Value, error) {
	if !isTrack(f.Source) {
		return value.Value{}, nil
	}
	tags, err := trackTags(f.Source, f.Opener().Encoding)
	if tags.Get("discs").String() == "1" {
		return value.Value{}, err
	}
	return tags.Get("disc"), err
}

// album returns the getter of a part of a file's album.
func (v *Variables) album(part func(media.Album) string) tree.Getter {
	if v.shelves == nil {
		v.shelves = &shelves{byFolder: map[*tree.Folder]*shelf{}, discs: map[*tree.Folder][]*shelf{}}
	}
	return func(f *tree.File) (value.Value, error) {
		album, err := v.shelves.albumOf(f.Source, f.Opener().Encoding)
		return textOrMissing(part(album)), err
	}
}

// albumOf returns a track's album. Any other file, such as a cover, has that
// of the tracks in its folder, or else in the discs' folders there, if that is only one.
// An input such as Downloads is no album's own folder, whatever tracks lie in it.
func (s *shelves) albumOf(source *tree.Source, encoding string) (media.Album, error) {
	s.mu.Lock()
	beside, discs := s.byFolder[source.Dir], s.discs[source.Dir]
	s.mu.Unlock()
	albums := beside.all(encoding)
	if !isTrack(source) {
		if source.Dir == source.Root {
			return media.Album{}, nil
		}
		if beside == nil && len(discs) > 0 {
			albums = discs[0].all(encoding)
			if slices.ContainsFunc(discs, func(disc *shelf) bool { return disc.all(encoding)[nil] != albums[nil] }) {
				albums = nil
			}
		}
		return albums[nil], nil
	}
	tags, err := source.Content().Audio(encoding)
	if album, ok := albums[source]; ok {
		return album, err
	}
	return media.Albums([]media.Tags{tags})[0], err
}

// all returns the album of each track. s may be nil.
func (s *shelf) all(encoding string) (albums map[*tree.Source]media.Album) {
	if s != nil {
		albums, _ = s.albums.Get(func() (map[*tree.Source]media.Album, error) { return s.read(encoding), nil })
	}
	return albums
}

func (s *shelf) read(encoding string) map[*tree.Source]media.Album {
	tags := make([]media.Tags, len(s.tracks))
	for i, track := range s.tracks {
		tags[i], _ = trackTags(track, encoding) // That fails the track alone.
	}
	albums, bySource := media.Albums(tags), map[*tree.Source]media.Album{}
	for i, track := range s.tracks {
		bySource[track] = albums[i]
	}
	albums = slices.DeleteFunc(albums, func(a media.Album) bool { return a == media.Album{} }) // A track with no tags speaks for none.
	if len(slices.Compact(albums)) == 1 && albums[0].Title != "" {
		bySource[nil] = albums[0]
	}
	return bySource
}
