package archive

import (
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"filemill/rules/content/media"
	"filemill/rules/files/naming"
)

// AttachedName returns a name that any disk takes for a file in a mail or a PDF. It drops the
// folders that a sender wrote, and adds the extension that the bytes or the media type call for.
func AttachedName(sent, kind string, data []byte) string {
	sent = strings.ToValidUTF8(sent[strings.LastIndexAny(sent, `/\`)+1:], "_")
	name := naming.Of(naming.Safe(strings.TrimRight(strings.TrimSpace(sent), ". ")))
	if ext := name.Head; strings.HasPrefix(ext, ".") && name.Ext == "" && media.Type(strings.ToLower(ext[1:])) != "other" {
		name = naming.Name{Ext: ext[1:]}
	}
	if ext := strings.ToLower(name.Ext); media.Type(ext) == "other" || ext == "bin" || ext == "dat" {
		if shown := extensionFor(kind, data); shown != "" && shown != ext && (ext == "" || shown == "pdf" || media.Type(shown) == "images") {
			name = naming.Name{Head: name.Numbered(1), Ext: shown}
		}
	}
	if strings.Trim(name.Head, ". ") == "" {
		name.Head = "attachment"
	}
	name.Head = naming.SafePart(name.Head)
	return name.Numbered(1)
}

// extensionFor trusts the bytes first, since many programs send any file as application/octet-stream.
func extensionFor(kind string, data []byte) string {
	if kind == "message/rfc822" {
		return "eml"
	}
	found := mimetype.Detect(data)
	if said := mimetype.Lookup(kind); said != nil && (found.Extension() == "" || found.Is("text/plain") && said.Extension() != "") {
		found = said
	}
	return strings.TrimPrefix(found.Extension(), ".")
}
