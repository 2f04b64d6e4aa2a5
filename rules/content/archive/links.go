package archive

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	maxLinkHops   = 40
	maxLinkLength = 1023 // what macOS takes
)

// classify tells a folder or a symlink by its mode. A symlink's content is its target.
func (e *entry) classify(open opener, encoding string) error {
	switch {
	case e.Mode.IsDir() || strings.HasSuffix(e.Path, "/"):
		e.kind = folder
	case e.Mode&fs.ModeSymlink != 0:
		r, err := open()
		if err != nil {
			return err
		}
		defer r.Close()
		target, err := io.ReadAll(io.LimitReader(namedReader{r, e.Path}, maxLinkLength+1))
		if e.kind = symlink; err == nil {
			e.target, err = textOf(string(target), encoding)
		}
		return err
	}
	return nil
}

// byPath has the last entry of each path.
type byPath map[string]*entry

// resolve follows the link e as a system would, also through linked folders. It returns the
// path from the archive's top at which that ends, or "" if it never does. It refuses a way that leaves the top.
func (all byPath) resolve(e *entry) (string, error) {
	at, ahead := path.Dir(e.Path), []string(nil)
	outside := fmt.Errorf("the archive is refused: its link %q points outside the folder, to %q", e.Path, e.target)
	for link, hops := e, 0; link != nil; hops++ {
		if isAbsolute(link.target) {
			return "", outside
		}
		if hops == maxLinkHops || link.target == "" || len(link.target) > maxLinkLength || strings.ContainsRune(link.target, 0) {
			return "", nil
		}
		if link.kind == hardLink {
			at = "."
		}
		ahead, link = append(strings.Split(link.target, "/"), ahead...), nil
		for ; link == nil && len(ahead) > 0; ahead = ahead[1:] {
			switch next := path.Join(at, ahead[0]); {
			case next == "..":
				return "", outside
			case len(next) > maxPath:
				return "", nil
			case next != at && ahead[0] != ".." && all[next].isLink():
				link = all[next]
			default:
				at = next
			}
		}
	}
	return at, nil
}

func (e *entry) isLink() bool { return e != nil && (e.kind == symlink || e.kind == hardLink) }

// spelled returns what the symlink e, which ends at end, is to say: some `..`, and then only names.
// A link lies in real folders, so such a target stays inside whichever of the names are links, in any case.
func (e *entry) spelled(end string) string {
	parts := strings.Split(e.target, "/")
	names := slices.IndexFunc(parts, func(part string) bool { return part != ".." && part != "." && part != "" })
	if names < 0 || !slices.Contains(parts[names:], "..") {
		return e.target
	}
	up := ""
	for dir := path.Dir(e.Path); ; dir, up = path.Dir(dir), up+"../" {
		if rest, below := strings.CutPrefix(end+"/", dir+"/"); below {
			return path.Clean(up + rest)
		} else if dir == "." {
			return up + end
		}
	}
}

// climbsToTop reports whether f is a link whose way goes through the archive's top.
func (f File) climbsToTop() bool {
	ups := 0
	for part := range strings.SplitSeq(f.Link, "/") {
		if part == ".." {
			ups++
		}
	}
	return f.Link != "" && ups >= strings.Count(f.Path, "/")
}
