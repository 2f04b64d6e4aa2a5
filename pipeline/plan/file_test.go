//go:build unix

package plan

import (
	"bytes"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/pipeline/plan/wire"
	"filemill/rules/cost"
)

func text(s string) *Content {
	c, _ := ContentAt(strings.NewReader(s), int64(len(s)))
	return c
}

func sample() *Plan {
	was := &Stamp{Size: 1, Modified: 2, Changed: 3, Device: 4, Inode: 1 << 63, Mode: os.ModeDir | 0o755, Links: 6, Owner: 7}
	dated := text("second")
	dated.Mode, dated.Modified = 0o640, time.Unix(1e9, 5)
	return &Plan{
		Job: "job", Inputs: []string{"/in"}, Made: time.Unix(17e8, 1),
		Ops: []Op{
			{Kind: Move, From: PathOf("/in/\xff\n"), To: PathOf("/in/-e\u0301.gz"), Pack: Gzip, Was: was},
			{Kind: Copy, From: PathOf("/in/a"), To: PathOf("/out/a")},
			{Kind: Create, To: PathOf("/out/new"), Content: text("first")},
			{Kind: Replace, To: PathOf("/out/old"), Append: true, Was: was, Content: dated},
			{Kind: Trash, From: PathOf("/in/b"), Hold: true, Keeper: "/in/a", Needs: []int{2, 3}, Was: was},
		},
		Folders: []string{"/out/empty"}, Prune: []string{"/in/sub"},
		Notes: []Note{{Skipped, "code", "/in/c", 3, "why"}},
		Stats: Stats{1, 2, 3, 0, 0, 0, cost.Model{Calls: 4, CacheHits: 5, TokensIn: 6, TokensOut: 7, CharsRead: 8, CharsSent: 9, Truncated: 10}},
	}
}

func saved(t testing.TB, p *Plan) []byte {
	var file bytes.Buffer
	if err := p.Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func loadBytes(data []byte) (*Plan, error) { return Load(bytes.NewReader(data), int64(len(data))) }

// testdata/plan-v1 is what version 1 wrote for sample. It must never be made again.
func TestASavedPlanComesBackWhole(t *testing.T) {
	frozen, err := os.ReadFile("testdata/plan-v1")
	if err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{saved(t, sample()), frozen} {
		got, err := loadBytes(data)
		if err != nil {
			t.Fatal(err)
		}
		want := sample()
		for i, body := range map[int]string{2: "first", 3: "second"} {
			if read, _ := io.ReadAll(got.Ops[i].Content.Open()); string(read) != body {
				t.Errorf("content %d is %q", i, read)
			}
			got.Ops[i].Content.parts, want.Ops[i].Content.parts = nil, nil
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestFedAndInPlaceAreSaved(t *testing.T) {
	p := sample()
	p.Ops[0].Fed, p.Ops[3].InPlace = true, true
	if got, err := loadBytes(saved(t, p)); err != nil || !got.Ops[0].Fed || !got.Ops[3].InPlace || got.Ops[4].Fed {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnyCutOrChangedByteIsRefused(t *testing.T) {
	data := saved(t, sample())
	for at := range data {
		changed := slices.Clone(data)
		changed[at] ^= 0x10
		for _, bad := range [][]byte{data[:at], changed, append(slices.Clone(data), 0)} {
			if _, err := loadBytes(bad); err == nil {
				t.Fatalf("damage at %d of %d was not seen", at, len(data))
			}
		}
	}
	if _, err := loadBytes(wire.Magic("plan", fileVersion+1)); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a later version gave %v", err)
	}
}

func TestAnIllFormedPlanIsRefused(t *testing.T) {
	for name, spoil := range map[string]func(*Plan){
		"relative path":  func(p *Plan) { p.Ops[0].To = PathOf("x") },
		"dots":           func(p *Plan) { p.Ops[0].From = PathOf("/in/../x") },
		"NUL":            func(p *Plan) { p.Ops[1].To = PathOf("/a\x00b") },
		"relative prune": func(p *Plan) { p.Prune[0] = "sub" },
		"unknown kind":   func(p *Plan) { p.Ops[1].Kind = 9 },
		"no stamp":       func(p *Plan) { p.Ops[0].Was = nil },
		"no content":     func(p *Plan) { p.Ops[1].Kind = Create },
		"stray need":     func(p *Plan) { p.Ops[4].Needs = []int{5} },
		"stray unpack":   func(p *Plan) { p.Ops[0].Unpack = true },
		"fed copy":       func(p *Plan) { p.Ops[1].Fed = true },
		"made in place":  func(p *Plan) { p.Ops[2].InPlace = true },
		"one name twice": func(p *Plan) { p.Ops[1].To = PathOf("/out/new") },
		"one file twice": func(p *Plan) { p.Ops[4].From = p.Ops[0].From },
	} {
		p := sample()
		spoil(p)
		var table wire.Coder
		p.code(&table, fileVersion)
		file := append(wire.AppendFrame(wire.Magic("plan", fileVersion), table.Bytes()), "firstsecond"...)
		if _, err := loadBytes(file); err == nil || strings.Contains(err.Error(), "damaged") || p.Save(io.Discard) == nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// FuzzLoad frames its input as well, or the checksums would stop nearly all of it.
func FuzzLoad(f *testing.F) {
	var table wire.Coder
	sample().code(&table, fileVersion)
	f.Add(table.Bytes())
	f.Add(saved(f, sample()))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, append(wire.AppendFrame(wire.Magic("plan", fileVersion), data), "firstsecond"...)} {
			if p, err := loadBytes(file); err == nil {
				if _, err := loadBytes(saved(t, p)); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func TestLinksAndOrigins(t *testing.T) {
	link, marked := text("d"), text("x")
	link.Link, marked.Origin = true, "https://example.com/"
	p := &Plan{Ops: []Op{{Kind: Create, To: PathOf("/out/l"), Content: link}, {Kind: Create, To: PathOf("/out/d/x"), Content: marked}}}
	if got, err := loadBytes(saved(t, p)); err != nil || !got.Ops[0].Content.Link || got.Ops[1].Content.Origin != marked.Origin {
		t.Errorf("got %+v, %v", got, err)
	}
	p.Ops[1].To = PathOf("/out/l/sub/x")
	if err := p.Check(); err == nil || !strings.Contains(err.Error(), "a link that it makes") {
		t.Errorf("a write through the link: %v", err)
	}
}
