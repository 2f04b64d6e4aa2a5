package step

import "filemill/rules/lang"

// Constants returns the lang.Env of expressions that lack the trait OfFile.
func (b *Builder) Constants() lang.Env { return constants{b.scope} }
