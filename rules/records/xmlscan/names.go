package xmlscan

import "encoding/xml"

// name is a name that has been found sound.
type name struct {
	xml.Name
	spelled string
}

// maxNames is how many names are remembered.
const maxNames = 1 << 14

// names remembers the names met so far, as a file has few and repeats them.
type names struct {
	all    map[string]*name
	recent [64]*name // by length and outer letters; far quicker than the map
}

func (s *Scanner) name(spelled []byte) (*name, error) {
	if len(spelled) == 0 {
		return nil, s.fault("a tag lacks a name; write a lone < as &lt;")
	}
	recent := &s.names.recent[(uint(len(spelled))*7+uint(spelled[0])*2+uint(spelled[len(spelled)-1]))%uint(len(s.names.recent))]
	if *recent != nil && (*recent).spelled == string(spelled) {
		return *recent, nil
	}
	n := s.names.all[string(spelled)]
	if n == nil {
		token, err := s.decode("</", spelled, ">")
		if err != nil {
			return nil, s.fault("a tag has a name that XML does not allow; write a lone < as &lt;")
		}
		if len(s.names.all)%maxNames == 0 {
			s.names.all = map[string]*name{}
		}
		n = &name{token.(xml.EndElement).Name, string(spelled)}
		s.names.all[n.spelled] = n
	}
	*recent = n
	return n, nil
}
