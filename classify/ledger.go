package classify

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// A ledger follows the files of one task through their states. Logs rarely
// show a whole file, so a state is a hash that each edit moves, and that the
// opposite edit moves back.
type ledger struct {
	dir     string
	files   map[string]*file
	present folders // the changed files that exist
	tracked folders // the changed files that the run did not create, which git can restore
	stash   map[string]version
	changed []string      // the file of each change, in order
	swept   map[sweep]int // how many changes there had been when a glob last took all that it matches
	shown   *hashSet      // the lines that the agent has been shown
	visited hashSet       // the files that it has been shown
	masker  *masker
	counter uint64 // makes the state after an edit of unknown content unique
}

type file struct {
	name string
	version
	previous version
	states   map[uint64]struct{}
	edits    map[uint64]struct{} // those applied since the file last went back
	lines    lineBalance
}

// A version is a state of a file. The zero value is the state at the start of the task.
type version struct {
	state          uint64
	created, gone  bool
	added, removed int
	partial        bool
}

const deletedState = 1

func (v version) present() bool { return v.state != 0 && !v.gone }
func (v version) tracked() bool { return v.state != 0 && !v.created }

// folders lists files under each folder above them, so that an edit of a folder costs only what it touches.
type folders map[string]map[string]struct{}

func (fs folders) update(name string, was, is bool) {
	for dir := name; was != is && dir != "." && dir != "/"; {
		if dir = path.Dir(dir); fs[dir] == nil {
			fs[dir] = map[string]struct{}{}
		}
		if delete(fs[dir], name); is {
			fs[dir][name] = struct{}{}
		}
	}
}

func (l *ledger) reset() {
	l.files, l.present, l.tracked, l.stash = nil, nil, nil, nil
	l.changed, l.swept = l.changed[:0], nil
	l.visited.reset()
}

// relative spells each path one way.
func (l *ledger) relative(name string) string {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if name == l.dir {
		return "."
	}
	if rest, ok := strings.CutPrefix(name, l.dir); ok && l.dir != "" && strings.HasPrefix(rest, "/") {
		return rest[1:]
	}
	return name
}

// noteRead reports whether the file is read for the first time.
func (l *ledger) noteRead(name string) bool { return l.visited.add(xxh3.HashString(l.relative(name))) }

// apply carries out the edits of one call. callKey tells calls apart where an
// edit does not say what it wrote; it is 0 if nothing does.
func (l *ledger) apply(edits []Edit, callKey uint64) []Change {
	if l.files == nil {
		l.files, l.present, l.tracked = map[string]*file{}, folders{}, folders{}
	}
	var changes []Change
	var before []version
	var repeated []bool
	places := map[string]int{}
	for _, edit := range edits {
		for _, name := range l.targets(edit) {
			f := l.file(name)
			i, ok := places[name]
			if !ok {
				i, places[name] = len(changes), len(changes)
				changes, before, repeated = append(changes, Change{Path: name}), append(before, f.version), append(repeated, true)
			}
			changes[i].Edits = append(changes[i].Edits, edit)
			repeated[i] = l.edit(name, f, edit, callKey) && repeated[i]
		}
	}
	l.noteSweeps(edits)
	for i := range changes {
		f := l.files[changes[i].Path]
		l.changed = append(l.changed, f.name)
		f.settle(&changes[i], before[i], repeated[i])
		l.present.update(f.name, before[i].present(), f.present())
		l.tracked.update(f.name, before[i].tracked(), f.tracked())
	}
	for i := 1; i < len(edits); i++ { // a move is a copy and a removal of its source
		if copied, edit := edits[i-1], edits[i]; edit.Op == Delete && copied.Op == Transform && copied.Old == edit.Path {
			if at, ok := places[l.relative(edit.Path)]; ok {
				changes[at].Moved = changes[at].Deleted
			}
		}
	}
	return changes
}

// settle judges the state in which a whole call has left a file.
func (f *file) settle(c *Change, before version, repeated bool) {
	_, known := f.states[f.state]
	switch {
	case f.state == before.state || repeated && !known:
		c.Effect = Unchanged
	case known || f.state == 0 && !before.created:
		c.Effect = Reverted
		clear(f.edits)
	}
	if f.state != before.state {
		f.previous = before
	}
	f.states[f.state] = struct{}{}
	c.Differs, c.Created, c.Deleted = f.state != 0, f.created, f.gone
	c.Added, c.Removed, c.LowerBound = f.added, f.removed, f.partial
}

// targets returns the files that an edit touches: for a folder, those that the task has changed in it.
func (l *ledger) targets(edit Edit) []string {
	name := l.relative(edit.Path)
	known := l.tracked
	switch edit.Op {
	case Unstash:
		return slices.Sorted(maps.Keys(l.stash))
	case Stash:
		name = "."
	case Delete:
		known = l.present
	case Restore:
	default:
		return []string{name}
	}
	if inside, isFolder := known[name]; isFolder || name == "." {
		return slices.Sorted(maps.Keys(inside))
	}
	if l.files[name] != nil || edit.Op == Delete && !strings.ContainsAny(name, "*?$") {
		return []string{name}
	}
	return l.matching(sweep{edit.Op, name}, known[path.Dir(name)])
}

func (l *ledger) file(name string) *file {
	f := l.files[name]
	if f == nil {
		f = &file{name: strings.Clone(name), states: map[uint64]struct{}{}, edits: map[uint64]struct{}{}}
		l.files[f.name] = f
	}
	return f
}

// edit moves a file to its next version, and reports whether the same edit had been applied before.
func (l *ledger) edit(name string, f *file, edit Edit, callKey uint64) (repeated bool) {
	key := mix(mix(uint64(edit.Op), xxh3.HashString(edit.Old)), xxh3.HashString(edit.New))
	switch edit.Op {
	case Create, Overwrite:
		l.overwrite(name, f, edit)
		return false
	case Delete:
		f.become(version{state: deletedState, gone: true, partial: true}, f.created)
		return false
	case Restore:
		f.become(version{}, true)
		return false
	case Undo:
		f.become(f.previous, false)
		return false
	case Stash:
		if l.stash == nil {
			l.stash = map[string]version{}
		}
		l.stash[name] = f.version
		f.become(version{}, true)
		return false
	case Unstash:
		f.become(l.stash[name], false)
		delete(l.stash, name)
		return false
	case Replace:
		removed, added := trimContext(edit.Old, edit.New)
		f.state += xxh3.HashString(added) - xxh3.HashString(removed)
		f.count(edit.Old, edit.New)
	case Splice:
		f.state += key
		f.partial = f.partial || edit.Old != ""
		if _, again := f.edits[key]; !again {
			f.countUnseen(edit.New, l.wasShown)
		}
	case Touch, Transform:
		if l.counter++; callKey == 0 && edit.Op == Touch {
			callKey = l.counter
		}
		if edit.Op == Touch {
			key = mix(key, callKey)
		}
		f.state += key
		f.partial = true
	}
	f.gone = false
	_, repeated = f.edits[key]
	f.edits[key] = struct{}{}
	return repeated
}

func (l *ledger) overwrite(name string, f *file, edit Edit) {
	// An agent looks at a file before it replaces it, so one that it never saw is new.
	untouched := f.state == 0 && !l.visited.has(xxh3.HashString(name))
	created := f.created || edit.Op == Create && f.state == 0 || untouched
	f.become(version{state: xxh3.HashString(strings.TrimRight(edit.New, "\n")), created: created, partial: !created}, false)
	clear(f.edits)
	if created {
		f.added = countLines(edit.New)
	} else {
		f.countUnseen(edit.New, l.wasShown)
	}
}

// become sets the version, or with undone goes back to the start.
func (f *file) become(v version, undone bool) {
	if undone {
		v = version{}
	}
	f.version, f.lines = v, nil
}

func (l *ledger) wasShown(line string) bool { return l.shown.has(l.masker.lineKey(line)) }

// trimContext drops the unchanged lines around a replacement, so that an edit and
// its reverse cancel however many they quote. The changed lines stay whole, or
// the same change in two places would look like one. Where lines are only added
// or removed, the line above stays, so that a move is not taken for a revert.
func trimContext(old, replacement string) (removed, added string) {
	shorter := min(len(old), len(replacement))
	start, end := 0, 0
	for start < shorter && old[start] == replacement[start] {
		start++
	}
	for end < shorter-start && old[len(old)-1-end] == replacement[len(replacement)-1-end] {
		end++
	}
	if start+end == shorter && start > 0 {
		start--
	}
	start = strings.LastIndexByte(old[:start], '\n') + 1
	_, below, _ := strings.Cut(old[len(old)-end:], "\n")
	trim := func(text string) string { return strings.TrimSpace(text[start : len(text)-len(below)]) }
	if removed, added = trim(old), trim(replacement); removed == added {
		return old, replacement // only the spacing changed
	}
	return removed, added
}
