// Package option declares options once and decodes them from one ordered,
// positioned tree, whether that came from YAML, JSON or flags.
package option

import (
	"fmt"
	"strconv"
)

// Shape says what a Node is.
type Shape uint8

// The shapes of Node.
const (
	Null Shape = iota // a key with nothing after it
	Scalar
	List
	Map
)

// Node is a part of a job as it was written. Scalars stay text, so 010 and
// 1.10 reach their option as they were typed.
type Node struct {
	Shape Shape
	Text  string  // of a Scalar
	Items []*Node // of a List
	Pairs []Pair  // of a Map, in order, with no key twice
	Pos   Pos
}

// Pair is one entry of a Map. Its key is a Scalar.
type Pair struct {
	Key, Value *Node
}

// Pos is a place in a source. A flag or a JSON call has a Source with only a name.
type Pos struct {
	Source       *Source
	Line, Column int // from 1, in characters; 0 where there is none
}

// Source is what a tree was read from.
type Source struct {
	Name string // a file's path, or a flag such as --where
	Text string
}

// Get returns the value under key, or nil. A nil Node has no keys.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, p := range n.Pairs {
		if p.Key.Text == key {
			return p.Value
		}
	}
	return nil
}

// Many returns n's items. Wherever a list is expected, one value will do.
func (n *Node) Many() []*Node {
	switch {
	case n == nil || n.Shape == Null:
		return nil
	case n.Shape == List:
		return n.Items
	default:
		return []*Node{n}
	}
}

// PairOf returns the entry that has value under key, at value's place.
func PairOf(key string, value *Node) Pair {
	return Pair{Key: &Node{Shape: Scalar, Text: key, Pos: value.Pos}, Value: value}
}

// String spells the tree on one line, with every scalar quoted.
func (n *Node) String() string {
	if n.Shape == Scalar {
		return strconv.Quote(n.Text)
	}
	return fmt.Sprint(n.Items, n.Pairs)
}
