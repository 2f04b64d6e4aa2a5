package files

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/twins"
	"filemill/rules/lang"
)

// withoutFiled trashes the items that their folder has already under the same name but for a
// copy's mark, such as "bill (1).pdf" where bill.pdf is filed. Their files must have been lifted.
func withoutFiled(c *step.Context, destinations []*destination) ([]*destination, error) {
	indexes, filed := folderIndexes{}, make([][]*tree.File, len(destinations))
	for _, to := range destinations {
		if to.dir.Exists() {
			indexes.of(c, to.dir)
		}
	}
	err := c.Quietly(len(destinations), func(_ *lang.Machine, i int) {
		to := destinations[i]
		if index := indexes[to.dir]; index != nil && !to.counts() && !to.file.IsEntry() {
			if size, _ := to.file.Size(); size > 0 {
				filed[i], _ = index.twinsOf(to) // What cannot be read is no duplicate.
			}
		}
	})
	rest := destinations[:0]
	for i, to := range destinations {
		at := slices.IndexFunc(filed[i], func(twin *tree.File) bool {
			return twins.AreNamesakes(to.name, twin.Name) && !areLinked(to.file, twin) && !slices.ContainsFunc(to.members(twin.Name), func(m member) bool {
				other := c.Occupant(to.dir, m.name)
				return !m.spare || !c.Same(m.file, other) || !c.MayDedupe(other)
			})
		})
		if at < 0 {
			rest = append(rest, to)
			continue
		}
		for _, m := range to.members(filed[i][at].Name) {
			c.Drop(to.file, c.TrashDuplicate(m.file, c.Occupant(to.dir, m.name)))
		}
	}
	return rest, err
}
