package lang

import (
	"net/url"
	"strings"

	"filemill/rules/content/prose"
	"filemill/rules/records/encode/display"
)

// heading returns the title of a Markdown page, if it has one.
func heading(args []operand) operand {
	text, err := prose.Heading(textOf(args[0]))
	if err != nil {
		failf("%v", err)
	}
	if text == "" {
		return nil
	}
	return text
}

// link returns a Markdown link that shows a text as it is, and leads to a path, whatever is in either.
func link(args []operand) operand {
	folders := strings.Split(valueOf(args[1]).String(), "/")
	for i, name := range folders {
		folders[i] = strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
	}
	return "[" + string(display.AppendMarkdown(nil, textOf(args[0]))) + "](" + strings.Join(folders, "/") + ")"
}
