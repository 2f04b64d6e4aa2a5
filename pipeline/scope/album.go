package scope

import (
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
}

// shelf is the tracks in one folder.
type shelf struct {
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
		if !s.OnDisk() || !isTrack(s) {
			continue
		}
		if v.shelves.byFolder[s.Dir] == nil {
			v.shelves.byFolder[s.Dir] = &shelf{}
		}
		v.shelves.byFolder[s.Dir].tracks = append(v.shelves.byFolder[s.Dir].tracks, s)
	}
}

func isTrack(s *tree.Source) bool {
	_, ext := naming.Split(s.Name())
	return s.Type.IsRegular() && media.Type(strings.ToLower(ext)) == "audio"
}

// album returns the getter of a part of a file's album.
func (v *Variables) album(part func(media.Album) string) tree.Getter {
	if v.shelves == nil {
		v.shelves = &shelves{byFolder: map[*tree.Folder]*shelf{}}
	}
	return func(f *tree.File) (value.Value, error) {
		album, err := v.shelves.albumOf(f.Source, f.Opener().Encoding)
		return textOrMissing(part(album)), err
	}
}

// albumOf returns a track's album. Any other file, such as a cover, has that of its folder, if there is only one.
func (s *shelves) albumOf(source *tree.Source, encoding string) (media.Album, error) {
	s.mu.Lock()
	beside := s.byFolder[source.Dir]
	s.mu.Unlock()
	var albums map[*tree.Source]media.Album
	if beside != nil {
		albums, _ = beside.albums.Get(func() (map[*tree.Source]media.Album, error) { return beside.read(encoding), nil })
	}
	if !isTrack(source) {
		return albums[nil], nil
	}
	tags, err := source.Content().Audio(encoding)
	if album, ok := albums[source]; ok {
		return album, err
	}
	return media.Albums([]media.Tags{tags})[0], err
}

func (s *shelf) read(encoding string) map[*tree.Source]media.Album {
	tags := make([]media.Tags, len(s.tracks))
	for i, track := range s.tracks {
		tags[i], _ = track.Content().Audio(encoding) // That fails the track alone.
	}
	albums, bySource := media.Albums(tags), map[*tree.Source]media.Album{}
	for i, track := range s.tracks {
		bySource[track] = albums[i]
	}
	if len(slices.Compact(albums)) == 1 && albums[0].Title != "" {
		bySource[nil] = albums[0]
	}
	return bySource
}
