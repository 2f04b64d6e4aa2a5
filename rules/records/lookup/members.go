package lookup

import (
	"strings"

	"github.com/tidwall/gjson"

	"filemill/rules/records/table"
	"filemill/rules/value"
)

// The columns of a table that is one object.
const (
	keyName   = "key"
	valueName = "value"
)

// addMembers adds a row for each member of a file's one object. It parses the
// object's text again, because the record renames a repeated key and does not know the members' lines.
func (r *reader) addMembers(object *value.Record) (err error) {
	r.addColumns(&value.Schema{Names: []string{keyName}})
	schemas := map[string]*value.Schema{}
	row, counted := value.Record{Line: object.Line}, 0
	var names []string
	var spelled []byte
	gjson.Parse(object.Text).ForEach(func(name, member gjson.Result) bool {
		row.Line += strings.Count(object.Text[counted:name.Index], "\n")
		counted = name.Index
		key := value.OfText(name.Str)
		names, row.Values = appendCells(append(names[:0], keyName), append(row.Values[:0], key), value.FromJSON(member.Raw))
		spelled = spelled[:0]
		for _, name := range names {
			spelled = table.AppendText(spelled, name)
		}
		if row.Schema = schemas[string(spelled)]; row.Schema == nil {
			row.Schema = schemaOf(names)
			schemas[string(spelled)] = row.Schema
			r.addColumns(row.Schema)
		}
		err = r.add(key, &row)
		return err == nil
	})
	return err
}

// appendCells adds a member's cells after its key. An object's own member named key takes that one's place.
func appendCells(names []string, cells []value.Value, member value.Value) ([]string, []value.Value) {
	if member.Kind() != value.JSON || member.IsList() {
		return append(names, valueName), append(cells, member)
	}
	for name, v := range member.Members() {
		if name == keyName {
			cells[0] = v
		} else {
			names, cells = append(names, name), append(cells, v)
		}
	}
	return names, cells
}

func schemaOf(names []string) *value.Schema {
	s := &value.Schema{Names: make([]string, len(names))}
	for i, name := range names {
		s.Names[i] = strings.Clone(name)
	}
	return s
}
