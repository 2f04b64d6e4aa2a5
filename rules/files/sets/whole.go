package sets

import "strings"

// IsPackage reports whether a folder of this name is one thing to the program that owns it, so that nothing in it may change.
func IsPackage(folder string) bool {
	switch _, ext := cut(folder); strings.ToLower(ext) {
	case "app", "appex", "bundle", "framework", "plugin", "kext", "prefpane", "xpc", "pkg", "mpkg", "dsym", "workflow", "scptd",
		"photoslibrary", "photolibrary", "migratedphotolibrary", "aplibrary", "lrdata", "lrlibrary", "cocatalog",
		"musiclibrary", "tvlibrary", "imovielibrary", "fcpbundle", "theater", "logicx", "band",
		"pages", "numbers", "key", "rtfd", "scriv", "graffle", "textbundle", "xcodeproj", "xcworkspace", "xcarchive", "playground",
		"sparsebundle", "backupbundle", "vmwarevm", "pvm", "utm", "git":
		return true
	}
	return MarksProject(folder)
}

// MarksProject reports whether an entry of this name puts its folder under version control.
func MarksProject(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", ".bzr", ".jj", ".pijul", ".fslckout", "_FOSSIL_", "_darcs":
		return true
	}
	return false
}

// IsPageOf reports whether a file of this name is a saved page with the given stem.
func (t Table) IsPageOf(name, stem string) bool {
	base, ext := cut(name)
	return base == stem && t.kindOf(ext)&page != 0
}
