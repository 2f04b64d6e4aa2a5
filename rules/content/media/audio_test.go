package media

import (
	"encoding/binary"
	"strings"
	"testing"
)

func listing(tags Tags) string {
	var all []string
	for _, tag := range tags {
		all = append(all, tag.Name+"="+tag.Value.String())
	}
	return strings.Join(all, "|")
}

// id3 returns a tag of under 128 bytes, from frames that start with their names.
func id3(version byte, frames ...string) string {
	body := ""
	for _, f := range frames {
		if version == 2 {
			body += f[:3] + string(be32(len(f) - 3)[1:]) + f[3:]
		} else {
			body += f[:4] + string(be32(len(f)-4)) + "\x00\x00" + f[4:]
		}
	}
	return "ID3" + string([]byte{version, 0, 0}) + string(be32(len(body)+4)) + body + "\x00\x00\x00\x00"
}

func sized(s string) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(len(s)))) + s }

// taggedTracks returns files, each with the listing of its tags.
func taggedTracks() [][2]string {
	comments := sized("") + "\x04\x00\x00\x00" + sized("ARTIST=Ann") + sized("artist=Bo") + sized("TRACKNUMBER=A1") + sized("TRACKTOTAL=8")
	const fromComments = "artist=Ann; Bo|track=A1|tracks=8"
	page := func(flags byte, packet string) string {
		return "OggS\x00" + string([]byte{flags}) + strings.Repeat("\x00", 20) + string([]byte{1, byte(len(packet))}) + packet
	}
	data := func(s string) []byte { return box("data", make([]byte, 8), []byte(s)) }
	list := box("ilst", box("\xa9ART", data("Ann"), data("Bo")), box("trkn", data("\x00\x00\x01\x2c\x00\x00")), box("gnre", data("\x00\x12")))
	info := "RIFF\x00\x00\x00\x00WAVEdata" + sized("odd") + "\x00LIST" + sized("INFOIART"+sized("Zo\xeb\x00")+"INAM"+sized("Old\x00"))
	return [][2]string{
		{id3(4, "TPE1\x03Ann\x00Bo\x00", "TRCK\x00B2", "TDRC\x002003-07"), "artist=Ann; Bo|year=2003|track=B2"},
		{id3(3, "TPE1\x01\xff\xfeA\x00\x00\x00\xff\xfeB\x00", "TIT2\x01\xfe\xff\x00\xe9", "TPOS\x0001/2"), "title=é|artist=A; B|disc=1|discs=2"},
		{id3(3, "COMM\x00engiTunNORM\x00 0A", "COMM\x00engnote\x00Live", "TCON\x00(17)(8)Mine"), "genre=Rock; Jazz; Mine|comment=Live"},
		{id3(2, "TT2\x00Caf\xe9", "TCO\x0017"), "title=Café|genre=Rock"},
		{id3(3) + "TAGOld" + strings.Repeat("\x00", 121) + "\xff", "title=Old"},
		{"fLaC\x84" + string(be32(len(comments))[1:]) + comments, fromComments},
		{page(2, "OpusHead") + page(0, "OpusTags"+comments), fromComments},
		{string(box("ftyp", []byte("M4A "))) + string(box("moov", box("udta", box("meta", be32(0), list)))), "artist=Ann; Bo|genre=Rock|track=300"},
		{info + "id3 " + sized(id3(3, "TIT2\x00New")), "title=New|artist=Zoë"},
	}
}

func TestAudioTags(t *testing.T) {
	for _, c := range taggedTracks() {
		if tags, err := Audio(section([]byte(c[0])), "windows-1252"); err != nil || listing(tags) != c[1] {
			t.Errorf("%q: got %s, %v; want %s", c[0], listing(tags), err, c[1])
		}
	}
	for file, want := range map[string]string{
		id3(3, "TIT2\x00Song")[:20]:                                      "ends too early",
		"RIFF\x00\x00\x00\x00WAVELIST" + sized("INFOIART"+sized("\xeb")): "set encoding",
		"wvpk" + strings.Repeat("\x00", 20):                              "WavPack",
	} {
		if _, err := Audio(section([]byte(file)), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}
