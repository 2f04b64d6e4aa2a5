package media

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// VariousArtists is who a compilation is by.
const VariousArtists = "Various Artists"

// Loose tracks from several albums called Greatest Hits can look like one album by chance. These are too many for that.
const (
	manyArtists = 4
	manyTracks  = 8
)

// Album is what some tracks in one folder are parts of.
type Album struct{ Title, Artist string }

// Albums returns the album of each of a folder's tracks. A track whose tags name no album has no Title, and its own artist.
func Albums(tracks []Tags) []Album {
	albums, namesakes := make([]Album, len(tracks)), map[string][]albumTrack{}
	for i, t := range tracks {
		a := &albums[i]
		switch a.Title, a.Artist = t.Get("album").String(), t.Get("album_artist").String(); {
		case a.Artist != "":
		case a.Title == "":
			a.Artist = t.Get("artist").String()
		default:
			namesakes[a.Title] = append(namesakes[a.Title], albumTrack{t, a})
		}
	}
	for _, same := range namesakes {
		creditLeads(same)
		shared := sharedArtist(same)
		for _, t := range same {
			if t.album.Artist = cmp.Or(shared, t.album.Artist); t.isFlagged() {
				t.album.Artist = VariousArtists
			}
		}
	}
	return albums
}

// albumTrack is a track whose album has a title but no artist of its own.
type albumTrack struct {
	Tags
	album *Album
}

func (t albumTrack) isFlagged() bool { return t.Get("compilation").String() == "true" }

// number returns a tag that is a whole number, or 0.
func (t albumTrack) number(tag string) int {
	n, _ := strconv.Atoi(t.Get(tag).String())
	return n
}

var (
	guests   = strings.NewReplacer(" feat. ", "\n", " Feat. ", "\n", " (feat. ", "\n", " ft. ", "\n", " featuring ", "\n")
	partners = strings.NewReplacer(" & ", "\n", " and ", "\n", " with ", "\n", ", ", "\n", "; ", "\n", " / ", "\n")
)

// creditLeads gives each track's album the track's artist, without guests. "Ann & Bo" counts as Ann
// if she has a track to herself, and of names that differ only in case, one stands for all.
func creditLeads(tracks []albumTrack) {
	spelling := map[string]string{}
	for _, t := range tracks {
		t.album.Artist, _, _ = strings.Cut(guests.Replace(t.Get("artist").String()), "\n")
		key := strings.ToLower(t.album.Artist)
		spelling[key] = min(cmp.Or(spelling[key], t.album.Artist), t.album.Artist)
	}
	for _, t := range tracks {
		key := strings.ToLower(t.album.Artist)
		for _, name := range append(strings.Split(partners.Replace(key), "\n"), key) {
			if spelling[name] != "" {
				t.album.Artist = spelling[name]
				break
			}
		}
	}
}

// sharedArtist returns who the tracks with one album's title are by, or "" unless they show that they are one album.
func sharedArtist(tracks []albumTrack) string {
	artists, lead := map[string]bool{}, ""
	for _, t := range tracks {
		if t.album.Artist != "" {
			artists[t.album.Artist], lead = true, t.album.Artist
		}
	}
	if len(artists) > 1 {
		var ok bool
		if lead, ok = leadOfOne(tracks); !ok {
			return ""
		}
	}
	if slices.ContainsFunc(tracks, albumTrack.isFlagged) {
		return VariousArtists
	}
	return lead
}

// leadOfOne reports whether tracks by several artists are one album, and returns who has most of it, or else VariousArtists.
func leadOfOne(tracks []albumTrack) (lead string, ok bool) {
	artistAt, counts, years := map[[2]int]string{}, map[string]int{}, map[int]bool{}
	totals, highest := map[int]int{}, map[int]int{} // by disc
	for _, t := range tracks {
		disc, number, total := max(t.number("disc"), 1), t.number("track"), t.number("tracks")
		other, repeats := artistAt[[2]int{disc, number}]
		if number < 1 || repeats && other != t.album.Artist || total > 0 && cmp.Or(totals[disc], total) != total {
			return "", false
		}
		artistAt[[2]int{disc, number}], totals[disc], highest[disc] = t.album.Artist, max(totals[disc], total), max(highest[disc], number)
		if year := t.number("year"); year > 0 {
			years[year] = true
		}
	}
	present, length, stated := len(artistAt), 0, true
	for disc, number := range highest {
		length, stated = length+max(number, totals[disc]), stated && totals[disc] >= number
	}
	lead = VariousArtists
	for _, artist := range artistAt {
		if counts[artist]++; artist != "" && 2*counts[artist] > present {
			lead = artist
		}
	}
	isWhole := present == length && (stated || present >= manyTracks && len(years) <= 1)
	return lead, isWhole || lead == VariousArtists && len(counts) >= manyArtists && 2*present > length
}
