package media

import (
	"slices"
	"strings"
)

// VariousArtists is who a compilation is by.
const VariousArtists = "Various Artists"

// Album is what some tracks in one folder are parts of.
type Album struct{ Title, Artist string }

// Albums returns the album of each of a folder's tracks. A track whose tags name no album has no Title, and its own artist.
func Albums(tracks []Tags) []Album {
	albums, members := make([]Album, len(tracks)), map[Album][]int{}
	for i, t := range tracks {
		albums[i] = Album{t.Get("album").String(), t.Get("album_artist").String()}
		if albums[i].Title != "" && albums[i].Artist == "" {
			members[albums[i]] = append(members[albums[i]], i)
		}
	}
	for _, numbers := range members {
		var together []Tags
		for _, i := range numbers {
			together = append(together, tracks[i])
		}
		artist := sharedArtist(together)
		for _, i := range numbers {
			albums[i].Artist = artist
		}
	}
	for i, t := range tracks {
		if albums[i].Artist == "" {
			albums[i].Artist = t.Get("artist").String()
		}
	}
	return albums
}

// sharedArtist returns who the tracks with one album's title are by, or "" if they are several albums.
func sharedArtist(tracks []Tags) string {
	if slices.ContainsFunc(tracks, func(t Tags) bool { return t.Get("compilation").String() == "true" }) {
		return VariousArtists
	}
	byPlace, counts, credited := map[[2]string]string{}, map[string]int{}, 0
	for _, t := range tracks {
		artist, place := withoutGuests(t.Get("artist").String()), [2]string{t.Get("disc").String(), t.Get("track").String()}
		if artist == "" {
			continue
		}
		if other := byPlace[place]; place[1] != "" && other != "" && other != artist { // Two albums are called Greatest Hits.
			return ""
		}
		byPlace[place] = artist
		counts[artist]++
		credited++
	}
	for artist, count := range counts {
		if 2*count > credited {
			return artist
		}
	}
	if credited == 0 {
		return ""
	}
	return VariousArtists
}

func withoutGuests(artist string) string {
	for _, word := range []string{" feat. ", " Feat. ", " (feat. ", " ft. ", " featuring "} {
		artist, _, _ = strings.Cut(artist, word)
	}
	return artist
}
