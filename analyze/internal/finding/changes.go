package finding

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/hindstop/hindstop/analyze/internal/prose"
	"github.com/hindstop/hindstop/analyze/internal/scope"
	"github.com/hindstop/hindstop/classify"
)

const (
	// strayFiles is how many files, each in a step of its own, make a drift.
	strayFiles = 5
	// keptLeads is how many bytes of the latest hits and errors can justify an edit.
	keptLeads = 16 << 10
	// rewrites is how often one file's new text must be replaced again.
	rewrites = 5
)

// watchDrift looks for existing code that changes although neither the
// prompt, nor a search, nor an error led there.
func watchDrift(w *work) watcher {
	var (
		leads  []byte
		homes  []string // the files that the prompt names and the task has changed
		strays []sighting
		judged = map[string]bool{}
	)
	add := func(c *classify.Change, at Place) {
		if !c.Differs {
			strays = slices.DeleteFunc(strays, func(s sighting) bool { return s.text == c.Path })
		}
		if !c.Differs || c.Created || c.Deleted || judged[c.Path] || len(strays) > 4*strayFiles || !w.isCode(c.Path) {
			return
		}
		name, base := strings.Clone(c.Path), path.Base(c.Path)
		switch judged[name] = true; {
		case w.request().Names(name) || scope.Matches(w.config.ScopePaths, name) || scope.Matches(w.config.ScopeModules, name):
			homes = append(homes, name)
		case bytes.Contains(leads, []byte(base)) || w.request().Names(strings.TrimSuffix(base, path.Ext(base))):
		case len(strays) == 0 || strays[len(strays)-1].Step != at.Step:
			strays = append(strays, sighting{Place: at, text: name})
		}
	}
	step := func(a *classify.Assessment) {
		for i := range a.Calls {
			j := &a.Calls[i]
			for k := range j.Changes {
				add(&j.Changes[k], callPlace(a.Step, j.Call))
			}
			if text := j.Call.Result.Text; j.Outcome == classify.Failed || j.Kind == classify.Search && !listsFiles(j.Group) {
				if len(leads) > 2*keptLeads {
					leads = append(leads[:0], leads[len(leads)-keptLeads:]...)
				}
				leads = append(leads, text[:min(len(text), keptLeads/2)]...)
			}
		}
	}
	return watcher{step: step, verdict: func() *Finding {
		if len(homes) == 0 || len(strays) < max(strayFiles, 2*len(homes)) || prose.AsksForSweep(w.task.Prompt) {
			return nil
		}
		var names []string
		for _, s := range strays {
			names = append(names, s.text)
		}
		return found(strays[strayFiles-1].Place, fmt.Sprintf(
			"The task is about %s, but from call %d on it changed one file after another that no search or error had pointed to.", homes[0], strays[0].Call),
			strings.Join(names, ", "))
	}}
}

func listsFiles(group string) bool {
	return slices.Contains([]string{"ls", "find", "glob", "tree", "list"}, strings.ToLower(group))
}

// watchPolish counts how often the task replaces its own text while it has run nothing.
func watchPolish(w *work) watcher {
	var (
		own    = map[uint64]bool{} // lines, places and whole files that the task has written
		counts = map[uint64]int{}
		most   int
		worst  sighting
	)
	step := func(a *classify.Assessment) {
		for i := 0; i < len(a.Calls) && w.ran == 0; i++ {
			for _, c := range a.Calls[i].Changes {
				file := xxh3.HashString(c.Path)
				if !reworks(c.Edits, file, own) || c.Effect != classify.NewState {
					continue
				}
				if counts[file]++; counts[file] > most {
					most, worst = counts[file], sighting{Place: callPlace(a.Step, a.Calls[i].Call), text: strings.Clone(c.Path)}
				}
			}
		}
	}
	return watcher{step: step, verdict: func() *Finding {
		if w.ran > 0 || most < rewrites {
			return nil
		}
		return found(worst.Place, fmt.Sprintf("It rewrote its own work in one file %d times, and never ran anything to check it.", most), worst.text)
	}}
}

// reworks reports whether the edits replace something in own, and adds what they write to it.
func reworks(edits []classify.Edit, file uint64, own map[uint64]bool) (again bool) {
	const shortestLine, mostLines = 8, 1 << 16
	key := func(text string) uint64 { return xxh3.HashStringSeed(strings.TrimSpace(text), file) }
	for _, e := range edits {
		before := map[uint64]bool{}
		switch e.Op {
		case classify.Create, classify.Overwrite:
			again, own[file] = again || own[file], true
		case classify.Splice:
			again, own[key(e.Old)] = again || e.Old != "" && own[key(e.Old)], true
		case classify.Replace:
			for line := range strings.Lines(e.Old) {
				before[key(line)] = true
			}
		}
		for line := range strings.Lines(e.New) {
			if k := key(line); before[k] {
				before[k] = false // only context
			} else if len(strings.TrimSpace(line)) >= shortestLine && len(own) < mostLines {
				own[k] = true
			}
		}
		for k, removed := range before {
			again = again || removed && own[k]
		}
	}
	return again
}
