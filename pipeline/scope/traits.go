package scope

import (
	"slices"

	"filemill/rules/lang"
)

// The traits of a variable, in lang.Var.Traits.
const (
	OfFile     uint16 = 1 << iota // differs from file to file
	Trusted                       // may name folders
	FromName                      // made from the file's name
	WithExt                       // and ends in its extension
	FromFolder                    // made from the folder that the file is in
	IsDate                        // the file's or the clock's date
	IsSeq                         // rename's counter
	FromStep                      // set by an earlier step
	IsField                       // and is a field of the records
	FromModel                     // a model's words
	IsReason                      // why a file came to on_error
	IsClock                       // changes with time alone
	Grows                         // changes while a file is being written to
	FromTable                     // one of the job's tables
	Preset                        // a var that filemill set, not the user
)

// Traits returns the traits that any variable of e has.
func Traits(e *lang.Expr) (traits uint16) {
	if e != nil {
		for _, v := range e.Vars() {
			traits |= v.Traits
		}
	}
	return traits
}

// AllHave reports whether each of vars has one of traits.
func AllHave(vars []*lang.Var, traits uint16) bool {
	return !slices.ContainsFunc(vars, func(v *lang.Var) bool { return v.Traits&traits == 0 })
}
