package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/cmd/hindstop/internal/batch"
)

// findInputs leaves out the command's own files, which may lie among the logs, and refuses to write over a log.
func (f *scoreFlags) findInputs(c console, operands []string, outputs []outputFlags) ([]batch.File, error) {
	var written []os.FileInfo
	for _, o := range outputs {
		if err := checkNotAnInput(o.file, f.read.inputs(operands, f.outcomes.files)); err != nil {
			return nil, err
		}
		if info, err := os.Stat(o.file); err == nil {
			written = append(written, info)
		}
	}
	if redirected, ok := c.out.(*os.File); ok {
		if info, err := redirected.Stat(); err == nil && info.Mode().IsRegular() {
			written = append(written, info)
		}
	}
	baseline, _ := os.Stat(f.baseline) // a missing one is reported when it is read
	var files []batch.File
	for _, file := range batch.Find(operands) {
		info, _ := os.Stat(file.Path) // likewise
		isWritten := slices.ContainsFunc(written, func(output os.FileInfo) bool { return os.SameFile(info, output) })
		if file.Named || !isWritten && !os.SameFile(info, baseline) {
			files = append(files, file)
		}
	}
	return files, nil
}

func openBatch(path string) (b *analyze.Batch, saved bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, plainPathError(path, err)
	}
	defer file.Close() //nolint:errcheck // only read
	b, saved, err = analyze.ReadBatch(file, analyze.ReadOptions{Name: path})
	return b, saved, plainPathError(path, err)
}

func readBaseline(path string) (*analyze.Summary, error) {
	b, saved, err := openBatch(path)
	switch {
	case !saved && (err == nil || errors.Is(err, analyze.ErrNotALog)):
		return nil, fmt.Errorf("%s: holds no saved results; make them with --write json=FILE", path)
	case err != nil:
		return nil, err
	case len(b.Runs) == 0:
		return nil, fmt.Errorf("%s: holds no run to compare with", path)
	}
	return analyze.Summarize(b.Runs), nil
}

// A scoreInput is what one file held.
type scoreInput struct {
	*analyze.Batch
	saved bool
}

// readBatch reads logs and saved results into one batch, in path order.
func (f *scoreFlags) readBatch(c console, files []batch.File) (*analyze.Batch, error) {
	options, err := f.read.options()
	if err != nil {
		return nil, err
	}
	read, err := readFiles(c, options, files, func(content io.Reader, o analyze.ReadOptions) (in scoreInput, err error) {
		in.Batch, in.saved, err = analyze.ReadBatch(content, o)
		return in, err
	})
	if err != nil {
		return nil, err
	}
	all := &analyze.Batch{Unreadable: unreadable(read.Unreadable), PassedOver: read.PassedOver}
	stale := staleResults(files, read.Logs)
	var notes []string
	for _, log := range read.Logs {
		if stale[log.Path] {
			all.PassedOver++
			notes = append(notes, log.Path+": saved results among logs are passed over; name the file to merge it")
			continue
		}
		if log.Kept.saved && (f.set.Changed("policy") || f.set.Changed("gate")) {
			notes = append(notes, log.Path+": saved results keep the policy that they were made under")
		}
		all.Runs, all.Unreadable = append(all.Runs, log.Kept.Runs...), append(all.Unreadable, log.Kept.Unreadable...)
		all.PassedOver += log.Kept.PassedOver
	}
	noteSome(c, notes)
	if len(all.Runs)+len(all.Unreadable) == 0 {
		return nil, errors.New("found no log, and no run in the saved results")
	}
	byPath := func(a, b string) int { return cmp.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) }
	slices.SortStableFunc(all.Runs, func(a, b *analyze.Report) int { return byPath(a.File, b.File) })
	slices.SortStableFunc(all.Unreadable, func(a, b analyze.Unreadable) int { return byPath(a.File, b.File) })
	return all, nil
}

// staleResults finds the saved results that nobody named and that lie beside or above logs: an earlier output, and not a shard.
func staleResults(files []batch.File, read []batch.Log[scoreInput]) map[string]bool {
	hasLogs, stale := map[string]bool{}, map[string]bool{}
	for _, log := range read {
		for folder := filepath.Dir(log.Path); !log.Kept.saved && !hasLogs[folder]; folder = filepath.Dir(folder) {
			hasLogs[folder] = true
		}
	}
	for _, log := range read {
		if log.Kept.saved && hasLogs[filepath.Dir(log.Path)] {
			stale[log.Path] = true
		}
	}
	for _, file := range files {
		if file.Named {
			delete(stale, file.Path)
		}
	}
	return stale
}
