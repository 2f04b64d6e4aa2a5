package media

import (
	"strings"
	"testing"
	"time"
)

func TestAlbums(t *testing.T) {
	// A track is album|artist|track|album_artist.
	for tracks, want := range map[string]string{
		"X|Ann|1|, X|Bo|2|":                           "Various Artists, Various Artists",
		"X|Ann|1|DJ, X|Bo|2|DJ":                       "DJ, DJ",
		"X|Ann feat. Bo|1|, X|Ann ft. Cy|2|":          "Ann, Ann",
		"X|Ann|1|, X|Ann & Bo|2|, X|Ann|3|, X||4|":    "Ann, Ann, Ann, Ann",
		"Hits|Ann|1|, Hits|Ann|2|, Hits|Bo|1|":        "Ann, Ann, Bo",
		"X|Ann|1|, Y|Bo|2|, |Cy||, |Di||, Z||1|, |||": "Ann, Bo, Cy, Di, , ",
	} {
		var all []Tags
		for track := range strings.SplitSeq(tracks, ", ") {
			var tags Tags
			for i, text := range strings.Split(track, "|") {
				tags = append(tags, Tag{[]string{"album", "artist", "track", "album_artist"}[i], textValue(text)})
			}
			all = append(all, tags)
		}
		var artists []string
		for _, album := range Albums(all) {
			artists = append(artists, album.Artist)
		}
		if got := strings.Join(artists, ", "); got != want {
			t.Errorf("%s: got %s, want %s", tracks, got, want)
		}
	}
}

func TestDateInName(t *testing.T) {
	day := time.Date(2023, 4, 5, 0, 0, 0, 0, time.UTC)
	for name, want := range map[string]time.Time{
		"IMG-20230405-WA0001.jpg": day, "Screenshot_2023-04-05-10-10-10.png": day, "2023-04-05 10.10.10.jpg": day, "20230405_101010.jpg": day,
		"photo_2023-04-05_10-10-10.jpg": day, "IMG_20230405.jpg": day,
		"IMG_20231305_1.jpg": {}, "IMG_202304051.jpg": {}, "order_20230405.jpg": {}, "20230405.jpg": {},
	} {
		if got := DateInName(name, time.UTC); !got.Equal(want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
