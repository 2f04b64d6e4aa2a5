package codec

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"filemill/rules/records/stream"
)

func xmlReadings(readings []reading) []reading {
	for i := range readings {
		if readings[i].options.Elements = true; readings[i].name == "" {
			readings[i].name = "a.xml"
		}
	}
	return readings
}

func TestXMLRecords(t *testing.T) {
	const invoice = "<invoice><no>7</no><lines>\n<line><sku>a</sku></line><line><sku>b</sku></line></lines></invoice>"
	check(t, xmlReadings([]reading{
		{about: "a list", content: "<shop>\n<p id='1'><n> Tea </n></p>\n<p id='2'><n/></p></shop>", want: `2:id="1" n="Tea" | 3:id="2" n=""`},
		{about: "a list of one", content: "<export><orders><order><a>1</a><l><x/></l><l><x/></l></order></orders></export>", want: `1:a="1" l=[{"x":""},{"x":""}]`},
		{about: "an empty list", content: "<orders>\n</orders>"},
		{about: "one that may be a list", content: "<shop><p><n>Tea</n></p></shop>", want: `1:n="Tea"`},
		{about: "a list of texts", content: "<l><i>a</i><i>b</i></l>", want: `1:text="a" | 1:text="b"`},
		{about: "one flat record", content: "<note><to>A</to><to>B</to><on>x</on></note>", want: `1:to=["A","B"] on="x"`},
		{about: "one deep record", content: "<c><a>1</a><b k='2'/></c>", want: `1:a="1" b={"k":"2"}`, warning: "each_guessed"},
		{about: "several roots", content: "<e n='1'/>\n<e n='2'/>", want: `1:n="1" | 2:n="2"`},
		{about: "a list among fields", content: invoice, want: `2:sku="a" | 2:sku="b"`, warning: "each_guessed"},
		{about: "the root's field", content: invoice, options: Options{Names: []string{"no"}}, want: `1:no="7" lines={"line":[{"sku":"a"},{"sku":"b"}]}`},
		{about: "a field from around", content: invoice, options: Options{Each: "lines/LINE", Paths: []string{"invoice.no"}},
			want: `2:sku="a" invoice={"no":"7"} | 2:sku="b" invoice={"no":"7"}`},
		{about: "no such element", content: invoice, options: Options{Each: "payment"}, warning: "field_not_found"},
		{about: "a slip", content: invoice, options: Options{Each: "invoce"}, fault: `did you mean "invoice"`},
		{about: "one shape", content: "<l><i><t>a</t><p>1</p></i><i><t>b</t><t>c</t><p c='E'>2</p></i></l>",
			want: `1:t=["a"] p={"text":"1"} | 1:t=["b","c"] p={"c":"E","text":"2"}`},
		{about: "asked shapes", content: "<is><i><t>a</t><p>1</p></i></is>", options: Options{Lists: []string{"t"}, Paths: []string{"p.text"}}, want: `1:t=["a"] p={"text":"1"}`},
		{about: "named by itself", content: "<is><i><p c='E'>1</p><t d='x'>a</t><t>b</t></i></is>", options: Options{Paths: []string{"P", "p.c", "t"}},
			want: `1:p="1" t=["a","b"] p.c="E" t.d=["x",""]`},
		{about: "mixed content", content: "<ps><p>a <b>big</b> <![CDATA[<x>]]><!-- no -->&#233;&nbsp;&amp;</p></ps>", want: `1:b="big" text="a big <x>é\u00a0&"`},
		{about: "an attribute and a child", content: "<is><i id='1'><id>2</id></i></is>", want: `1:id="1" id_2="2"`},
		{about: "JUnit", content: `<testsuites><testsuite name="s"><properties><property/><property/></properties><testsuite name="t">
<testcase name="a"><failure message="m">x</failure><failure message="n"/></testcase></testsuite>
<testcase name="b"><skipped/></testcase></testsuite></testsuites>`,
			want: `2:name="a" failure={"message":"m","text":"x"} failure_2={"message":"n","text":""} testsuite={"name":"t"} | 3:name="b" skipped={"text":""} testsuite={"name":"s"}`},
		{about: "RSS", name: "a.rss", content: `<rss xmlns:a="urn:a" xmlns:dc="urn:dc"><channel><title>T</title><item><a:link>x</a:link><link>y</link><dc:creator>C</dc:creator><category>k</category></item></channel></rss>`,
			want: `1:a_link="x" link="y" creator="C" category=["k"]`},
		{about: "a sitemap by its content", name: "-", content: `<urlset xmlns="urn:s"><url><loc>u</loc></url></urlset>`, want: `1:loc="u"`},
	}))
}

func TestXMLBytes(t *testing.T) {
	const body, want = "\n<is><i t='Köln'/></is>", `2:t="Köln"`
	declared := func(name string) string { return `<?xml version="1.1" encoding="` + name + `"?>` }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declared("UTF-16") + body)
	latin := strings.Replace(body, "ö", "\xf6", 1)
	check(t, xmlReadings([]reading{
		{about: "UTF-16", content: utf16, want: want},
		{about: "UTF-16 with no mark", content: utf16[2:], want: want},
		{about: "UTF-16 in name only", content: declared("utf-16") + body, want: want},
		{about: "Latin-1", content: declared("ISO-8859-1") + latin, want: want},
		{about: "Latin-1 in name only", content: "\ufeff" + declared("ISO-8859-1") + body, want: want},
		{about: "UTF-8 in name only", content: declared("UTF-8") + latin, fault: "line 2: the text is not valid UTF-8"},
		{about: "gzip", name: "a.xml.gz", content: gzipped(body), want: want},
		{about: "cut short", content: "<is><i/>\n<i>", fault: "line 2: this is not valid XML: it ends before"},
		{about: "crossed", content: "<a>\n<b></a>", fault: "line 2: this is not valid XML: element <b> closed by </a>"},
		{about: "empty", content: " ", fault: "no element"},
		{about: "text after it", content: "<a/>\nDone", fault: "line 2: this is not valid XML: there is text outside"},
		{about: "a lone ampersand", content: "<a>x & y</a>", fault: "&amp;"},
		{about: "a plain entity", content: `<!DOCTYPE is [<!ENTITY k "Köln">]>` + "\n<is><i t='&k;'/></is>", want: want},
		{about: "a nested entity", content: `<!DOCTYPE a [<!ENTITY k "x"><!ENTITY m "&k;&k;">]><a>&m;</a>`, fault: "only if it is plain text"},
		{about: "an outside entity", content: `<!DOCTYPE a [<!ENTITY copy SYSTEM "other.xml">]><a>&copy;</a>`, fault: "none is fetched"},
		{about: "too deep", content: strings.Repeat("<a>", 1001), fault: "nested deeper"},
	}))
	grown := `<!DOCTYPE a [<!ENTITY k "` + strings.Repeat("x", entityLimit) + `">]><a><b>` + strings.Repeat("x", 1<<20) + "</b>" + strings.Repeat("&k;", 80_000) + "</a>"
	if _, err := records(input("a.xml", grown), Options{From: XML}, stream.Sink{}); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("entities that grow: got %v", err)
	}
}

func TestXMLAgreesWithItsWriter(t *testing.T) {
	type item struct {
		ID   string   `xml:"id,attr"`
		Tags []string `xml:"tag"`
	}
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringMatching(`[a<&"é\]>]([ \n\t\\a]{0,300}[z'])?`)
		items := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) item {
			return item{word.Draw(t, "id"), rapid.SliceOfN(word, 0, 3).Draw(t, "tags")}
		}), 0, 80).Draw(t, "items")
		text, _ := xml.MarshalIndent(struct {
			XMLName xml.Name `xml:"items"`
			Items   []item   `xml:"item"`
		}{Items: items}, "", " ")
		all, err := records(input("a.xml", string(text)), Options{From: XML, Lists: []string{"tag"}}, stream.Sink{})
		if err != nil || len(all) != len(items) {
			t.Fatalf("%d records of %d: %v", len(all), len(items), err)
		}
		for i, r := range all {
			got := item{ID: r.Get("id").String()}
			for _, tag := range r.Get("tag").Members() {
				got.Tags = append(got.Tags, tag.String())
			}
			if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", items[i]) || !strings.HasPrefix(r.Text, "<item ") || !strings.HasSuffix(r.Text, "</item>") {
				t.Fatalf("got %q from %q, want %q", got, r.Text, items[i])
			}
		}
	})
}

func TestEachInJSONAndYAML(t *testing.T) {
	each := func(path string) Options { return Options{Each: path} }
	check(t, []reading{
		{about: "a nested list", name: "a.json", content: "{\"n\": 2, \"data\": {\"items\": [\n{\"a\": \"x\\ty\"},\n{\"a\": [1, 2]}, 3]}}", options: each("data.Items"), want: `2:a="x\ty" | 3:a=[1,2] | 3:value=3`},
		{about: "through lists", name: "a.json", content: `[{"o":[{"l":[1]},{"l":[2,3]},{"l":null},{}]}]`, options: each("o.l"), want: `1:value=1 | 1:value=2 | 1:value=3`},
		{about: "pages", name: "a.jsonl", content: "{\"r\":[{\"a\":1}]}\n{}\n{\"r\":{\"a\":2}}\n", options: each("r"), want: `1:a=1 | 3:a=2`},
		{about: "an empty list", name: "a.json", content: `{"r":[]}`, options: each("r")},
		{about: "no such list", name: "a.json", content: `{"rows":[1],"errors":[]}`, options: each("r"), fault: `no list "r" (the keys are rows, errors)`},
		{about: "YAML", name: "a.yaml", content: "# c\nv: 1\nr:\n  - a: 1\n    b: x\n\n  - a: 2\n", options: each("r"), want: `4:a=1 b="x" | 7:a=2`},
	})
}

func TestFrontMatter(t *testing.T) {
	alone := Options{From: YAML}
	check(t, []reading{
		{about: "with its text", name: "a.md", content: "---\na: 1\n---\nb", want: `1:a=1 text="---\na: 1\n---\nb"`},
		{about: "alone", name: "a.md", content: "\ufeff--- \r\ntags: [x]\r\nby: {name: A}\r\n...\r\n---\r\n", options: alone, want: `1:tags=["x"] by={"name":"A"}`},
		{about: "none", name: "a.md", content: "a: 1\n", options: alone, want: "1:"},
		{about: "empty", name: "a.md", content: "---\n---\n", options: alone, want: "1:"},
		{about: "rules around prose", name: "a.md", content: "---\n* A *b*\nc\n---\n", options: alone, want: "1:"},
		{about: "a list in it", name: "a.md", content: "---\nr:\n- 1\n---\n", options: Options{From: YAML, Each: "r"}, want: "3:value=1"},
		{about: "broken", name: "a.md", content: "---\na: 1\nb: c: d\n---\n", fault: "line 3: this is not valid YAML"},
		{about: "no space", name: "a.md", content: "---\na:1\n---\n", fault: "line 2: the front matter must be"},
		{about: "open", name: "a.md", content: "---\na: 1\n\n# T\n", fault: "line 1: the front matter never ends"},
		{about: "as text", name: "a.md", content: "---\na: [\n---", options: Options{From: Text}, want: `1:text="---\na: [\n---"`},
	})
}

func FuzzStructured(f *testing.F) {
	for _, seed := range []string{"<a x='1'><b>t<c/></b><b/></a>", `{"b":[{"b":1}]}`, "---\nb: [1]\n---\n```\nx"} {
		f.Add(seed, "b")
		f.Add(seed, "")
	}
	f.Fuzz(func(t *testing.T, text, each string) {
		for _, name := range []string{"a.xml", "a.json", "a.yaml", "a.md"} {
			all, err := records(input(name, text), Options{Elements: true, Each: each}, stream.Sink{})
			if name == "a.xml" && err != nil && strings.Contains(err.Error(), "not valid JSON") {
				t.Fatal(err)
			}
			for _, r := range all {
				if len(r.Values) != len(r.Schema.Names) {
					t.Fatalf("%s: %d values for %v", name, len(r.Values), r.Schema.Names)
				}
			}
		}
	})
}
