package group

import "filemill/rules/value"

// counter counts values.
type counter struct {
	states[int64]
	onlyTrue bool
}

func (c *counter) add(group int, v *value.Value) error {
	if !c.onlyTrue || *v != value.OfBool(false) {
		c.of[group]++
	}
	return nil
}

func (c *counter) save(state []value.Value, group int) []value.Value {
	return append(state, savedInt(c.of[group]))
}

func (c *counter) merge(group int, state []value.Value) []value.Value {
	c.of[group] += intIn(state[0])
	return state[1:]
}

func (c *counter) result(group int) (value.Value, error) { return value.OfInt(c.of[group]), nil }

// chooser keeps the first value, or the last.
type chooser struct {
	states[value.Value]
	last bool
}

func (c *chooser) takes(group int) bool { return c.last || c.of[group].Kind() == value.Missing }

func (c *chooser) add(group int, v *value.Value) error {
	if c.takes(group) {
		c.of[group] = orNull(*v)
	}
	return nil
}

func (c *chooser) save(state []value.Value, group int) []value.Value {
	return append(state, c.of[group])
}

func (c *chooser) merge(group int, state []value.Value) []value.Value {
	if state[0].Kind() != value.Missing && c.takes(group) {
		c.keep(&c.of[group], state[0])
	}
	return state[1:]
}

func (c *chooser) result(group int) (value.Value, error) { return c.of[group], nil }
