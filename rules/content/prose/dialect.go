package prose

import "strings"

// care is how much of a line's end has a meaning.
type care uint8

const (
	keepNothing care = iota
	keepBreak        // two spaces, if the paragraph goes on
	keepSpace        // its trailing space
	keepLine         // that, and the line itself, even if it is blank or is the last and has no line end
	keepAll          // that, and \r too
)

// apply returns what is written of a line, given with its end, without it, and
// without its trailing space too.
func (c care) apply(raw, line, bare string) string {
	switch {
	case c == keepAll:
		return raw
	case c >= keepSpace, strings.HasSuffix(bare, `\`): // A trimmed backslash would join two lines.
		return line
	}
	return bare
}

// dialect is told each line of a file in turn, and says what to keep of it.
type dialect func(line string) care

func dialectOf(ext string) dialect {
	switch ext {
	case "csv", "tsv", "tab", "psv":
		return tableDialect()
	case "md", "markdown", "mdx", "rmd", "qmd":
		return markdownDialect()
	case "yaml", "yml":
		return yamlDialect()
	case "py", "toml", "java", "kt", "swift", "scala":
		return stringDialect(`"""`, "'''")
	case "go", "js", "mjs", "jsx", "ts", "tsx":
		return stringDialect("`")
	case "sh", "bash", "zsh", "rb", "pl", "php", "tf":
		return keepSpaceFrom("<<")
	case "html", "htm":
		return keepSpaceFrom("<pre", "<textarea")
	case "properties", "mk", "xml", "svg", "sql", "dat", "prn":
		return func(string) care { return keepSpace }
	}
	return func(string) care { return keepNothing }
}

// tableDialect keeps every cell whole, and the line ends in a quoted one.
func tableDialect() dialect {
	quoted := false
	return func(line string) care {
		line = strings.TrimPrefix(line, bom)
		for i := 0; i < len(line); i++ {
			switch {
			case line[i] != '"':
			case !quoted:
				quoted = i == 0 || strings.IndexByte(",;\t|", line[i-1]) >= 0
			case strings.HasPrefix(line[i+1:], `"`):
				i++
			default:
				quoted = false
			}
		}
		if quoted {
			return keepAll
		}
		return keepSpace
	}
}

func markdownDialect() dialect {
	fence := ""
	return func(line string) care {
		text := strings.Trim(line, " \t\r")
		switch {
		case fence != "":
			if strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == "" {
				fence = ""
				return keepNothing
			}
			return keepSpace
		case strings.HasPrefix(text, "~~~"), strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"):
			fence = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
		case text == "", strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
		case strings.HasPrefix(line, "    "), line[0] == '\t', strings.HasSuffix(text, `\`):
			return keepSpace
		case strings.HasSuffix(line, "  "):
			return keepBreak
		}
		return keepNothing
	}
}

// yamlDialect keeps the lines of block scalars: those below a | or > that are
// blank, or indented as far as the first of them.
func yamlDialect() dialect {
	inBlock, parent, inner := false, 0, 0
	return func(line string) care {
		text := strings.TrimLeft(line, " ")
		indent := len(line) - len(text)
		if inBlock && inner < 0 && text != "" && indent > parent {
			inner = indent
		}
		if inBlock && (text == "" || inner >= 0 && indent >= inner) {
			return keepLine
		}
		var explicit bool
		inBlock, explicit = opensBlock(text)
		if parent, inner = indent, -1; strings.HasPrefix(text, "---") || strings.IndexAny(text, "|>") == 0 {
			parent = -1
		}
		if explicit {
			inner = parent + 1
		}
		return keepNothing
	}
}

// opensBlock also reports whether the header states the block's indentation.
func opensBlock(text string) (opens, explicit bool) {
	words := strings.Fields(text)
	for i, word := range words {
		if strings.ContainsAny(word[:1], "|>") && strings.Trim(word[1:], "+-123456789") == "" && (i+1 == len(words) || words[i+1][0] == '#') {
			return true, hasDigit(word)
		}
	}
	return false, false
}

// stringDialect keeps the lines that end inside a string of several lines.
func stringDialect(quotes ...string) dialect {
	open := ""
	return func(line string) care {
		for i := 0; i < len(line); i++ {
			for _, quote := range quotes {
				if (open == "" || open == quote) && strings.HasPrefix(line[i:], quote) {
					if i += len(quote) - 1; open == "" {
						open = quote
					} else {
						open = ""
					}
					break
				}
			}
		}
		if open != "" {
			return keepSpace
		}
		return keepNothing
	}
}

// keepSpaceFrom keeps trailing space from the first of marks on, where only a parser of
// the language could say which text is quoted.
func keepSpaceFrom(marks ...string) dialect {
	c := keepNothing
	return func(line string) care {
		for _, mark := range marks {
			if strings.Contains(line, mark) {
				c = keepSpace
			}
		}
		return c
	}
}
