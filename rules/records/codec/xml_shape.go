package codec

// Shape returns a text that two outlines have in common only if either can stand for the other.
// Many small files mostly have a few shapes between them. It is "" for the outline of a file with a fault.
func (o *Outline) Shape() string {
	if o == nil || o.fault != nil {
		return ""
	}
	shape := make([]byte, 0, 1<<10)
	add := func(texts ...string) {
		for _, text := range texts {
			shape = append(append(shape, text...), 0)
		}
		shape = append(shape, 1) // XML has neither of these bytes.
	}
	add(o.doubt)
	add(o.each...)
	for _, e := range append([]*element{o.top}, o.elements...) {
		add(e.name.Space, e.name.Local)
		for _, p := range e.parts {
			add(p.Space, p.Local, p.key)
			for _, is := range [...]bool{p.isAttribute, p.repeats, p.nested, p.hasText, p.isList, p.isObject, p.isSpread} {
				if shape = append(shape, 'n'); is {
					shape[len(shape)-1] = 'y'
				}
			}
		}
	}
	return string(shape)
}
