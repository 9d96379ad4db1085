package render

import (
	"strings"
	"unicode"
)

// diffContext is how many characters of what is unchanged stay on each side of a change.
const diffContext = 20

// An argDiff is the one stretch in which a call's arguments differ from those before.
type argDiff struct {
	Before, Removed, Added, After string
}

// diffArgs reports false when the two have too little in common for a diff to help.
func diffArgs(previous, current string) (argDiff, bool) {
	old, now := []rune(oneLine(previous)), []rune(oneLine(current))
	shorter := min(len(old), len(now))
	start, end := 0, 0
	for start < shorter && old[start] == now[start] {
		start++
	}
	for end < shorter-start && old[len(old)-1-end] == now[len(now)-1-end] {
		end++
	}
	if start == len(old) && start == len(now) {
		return argDiff{}, false
	}
	inWord := func(r rune) bool { return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	for start > 0 && inWord(now[start-1]) {
		start--
	}
	for end > 0 && inWord(now[len(now)-end]) {
		end--
	}
	if 2*(start+end) < max(len(old), len(now)) {
		return argDiff{}, false
	}
	d := argDiff{
		Before: string(now[:start]), Removed: string(old[start : len(old)-end]),
		Added: string(now[start : len(now)-end]), After: string(now[len(now)-end:]),
	}
	if start > diffContext+1 {
		d.Before = "…" + string(now[start-diffContext:start])
	}
	if end > diffContext+1 {
		d.After = string(now[len(now)-end:len(now)-end+diffContext]) + "…"
	}
	return d, true
}

// diff shows a change as git's word diff does, so that it reads without colour.
func (t Theme) diff(d argDiff) string {
	var text strings.Builder
	text.WriteString(d.Before)
	if d.Removed != "" {
		text.WriteString(t.bad.Render("[-" + d.Removed + "-]"))
	}
	if d.Added != "" {
		text.WriteString(t.good.Render("{+" + d.Added + "+}"))
	}
	return text.String() + d.After
}
