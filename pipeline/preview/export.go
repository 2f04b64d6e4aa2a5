package preview

// Size words a number of bytes for a person.
func Size(bytes int64) string { return size(bytes) }
