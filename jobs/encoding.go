package jobs

import (
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/content/charset"
	"filemill/rules/option"
)

// encodingKey is the same in a job, in the config and on the command line.
const encodingKey = "encoding"

func declareEncoding(set *option.Set, into *option.Text) {
	set.Text(into, encodingKey, "What a file, or a name in an archive, is in when it is not UTF-8 and names no encoding, such as windows-1252")
}

func checkEncoding(name option.Text) error {
	if _, err := charset.Lookup(name.Value); err != nil && name.Given {
		return name.Pos.Errorf("%v", err)
	}
	return nil
}

// setEncoding takes the command line's encoding, else the job's own, else the config's.
func (c Compiler) setEncoding(b *step.Builder, own option.Text) {
	for _, name := range []option.Text{c.Config.encoding, own, c.Encoding} {
		if name.Given {
			b.Add(checkEncoding(name))
			b.Encoding = name.Value
		}
	}
}

// checkUsedEncoding refuses a used job whose files would be read in another encoding than it names.
func (w *compilation) checkUsedEncoding(used Definition, name option.Text, at option.Pos) {
	if name.Given && !w.Encoding.Given && !strings.EqualFold(name.Value, w.b.Encoding) {
		w.b.Refuse(at, "%s has the encoding %s, and a run has only one: give this job the same", used.Name, name.Value)
	}
}
