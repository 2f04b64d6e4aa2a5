package media

import (
	"strings"
	"testing"
	"time"
)

func TestAlbums(t *testing.T) {
	// A track is album|artist|track|album_artist|tracks|year|compilation|disc. In the result, * is Various Artists.
	const seven = "X|A|1||, X|A|2||, X|A|3||, X|A|4||, X|A|5||, X|A|6||, X|A|7|||1981, "
	for tracks, want := range map[string]string{
		"X|Ann|1|, X|Bo|2|":                                  "Ann, Bo",
		"X|Ann|1||2, X|Bo|2||2":                              "*, *",
		"X|Ann|1||17, X|Bo|2||17":                            "Ann, Bo",
		"X|Ann|1, X|Bo|2, X|Ann|3, X|Ann feat. Cy|4":         "Ann, Bo, Ann, Ann",
		"X|Ann|1||3, X|Bo|2||3, X|Ann|3||3":                  "Ann, Ann, Ann",
		seven + "X|B|8":                                      "A, A, A, A, A, A, A, A",
		seven + "X|B|8|||1975":                               "A, A, A, A, A, A, A, B",
		"X|A|1|||1970, X|B|2|||1980, X|C|3, X|D|5, X|D|5":    "*, *, *, *, *",
		"X|A|1, X|B|7, X|C|3, X|D|12":                        "A, B, C, D",
		"X|A|1||4, X|B|2||5, X|C|3, X|D|4":                   "A, B, C, D",
		"X|A, X|B, X|C, X|D":                                 "A, B, C, D",
		"X|A|1|||||1, X|B|2|||||1, X|C|1|||||2, X|D|2|||||2": "*, *, *, *",
		"X|Ann|1||||true, X|Bo|1, X|Cy|9||||true":            "*, Bo, *",
		"X|ABBA|1, X|Abba|5, X|Bo & Abba|7":                  "ABBA, ABBA, ABBA",
		"X|Ann|1|DJ, X|Bo|2|DJ":                              "DJ, DJ",
		"X|Ann feat. Bo|1|, X|Ann ft. Cy|2|":                 "Ann, Ann",
		"X|Ann|1|, X|Ann & Bo|2|, X|Ann|3|, X||4|":           "Ann, Ann, Ann, Ann",
		"Hits|Ann|1|, Hits|Ann|2|, Hits|Bo|1|":               "Ann, Ann, Bo",
		"X|Ann|1|, Y|Bo|2|, |Cy||, |Di||, Z||1|, |||":        "Ann, Bo, Cy, Di, , ",
	} {
		var all []Tags
		for track := range strings.SplitSeq(tracks, ", ") {
			var tags Tags
			for i, text := range strings.Split(track, "|") {
				tags = append(tags, Tag{[]string{"album", "artist", "track", "album_artist", "tracks", "year", "compilation", "disc"}[i], textValue(text)})
			}
			all = append(all, tags)
		}
		var artists []string
		for _, album := range Albums(all) {
			artists = append(artists, strings.Replace(album.Artist, VariousArtists, "*", 1))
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
