package classify

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// A sweep removes or restores the files that match a glob.
type sweep struct {
	op   EditOp
	glob string
}

func isGlob(name string) bool { return strings.ContainsAny(name, "*?[") }

// matching returns the files of a folder that a sweep takes. One that has been
// made before can find only what has changed since, which keeps repeats linear.
func (l *ledger) matching(s sweep, folder map[string]struct{}) (files []string) {
	if !isGlob(s.glob) {
		return nil
	}
	candidates := maps.Keys(folder)
	if recent := l.changed[l.swept[s]:]; len(recent) < len(folder) {
		candidates = slices.Values(recent)
	}
	for file := range candidates {
		if matches, _ := path.Match(s.glob, file); matches {
			if _, inside := folder[file]; inside {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (l *ledger) noteSweeps(edits []Edit) {
	for _, edit := range edits {
		if (edit.Op == Delete || edit.Op == Restore) && isGlob(edit.Path) {
			if l.swept == nil {
				l.swept = map[sweep]int{}
			}
			l.swept[sweep{edit.Op, strings.Clone(l.relative(edit.Path))}] = len(l.changed)
		}
	}
}
