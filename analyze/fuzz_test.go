package analyze_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/fixtures"
)

// Whatever is read as a log gives every report, and never a saving above its spend.
func FuzzReports(f *testing.F) {
	for _, name := range fixtures.Names()[1:] {
		f.Add(fixtures.Log(name))
	}
	samples, _ := filepath.Glob("internal/eventlog/testdata/*.*")
	for _, sample := range samples {
		log, err := os.ReadFile(sample)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		run, err := analyze.Read(bytes.NewReader(log), analyze.ReadOptions{Policy: analyze.StrictPolicy()})
		if err != nil {
			return
		}
		report := run.Report()
		if _, err := json.Marshal(report); err != nil {
			t.Fatal(err)
		}
		saved, _ := report.Saved.Best()
		if spent, _ := report.Totals.Amount().Best(); saved < 0 || saved > spent*1.000001 {
			t.Fatalf("saves %v of %v", saved, spent)
		}
		if _, err := run.Handoff(analyze.HandoffOptions{}); err != nil && report.Totals.Steps > 0 {
			t.Fatal(err)
		}
		if len(run.Timeline().Steps) != report.Totals.Steps || len(run.Calls()) != report.Totals.ToolCalls {
			t.Fatal("the reports disagree on the size of the run")
		}
	})
}
