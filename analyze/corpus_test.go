package analyze_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hindstop/hindstop/analyze"
)

// corpusDir holds real runs that cannot be redistributed, beside the checkout.
const corpusDir = "../../shared/corpus"

func TestLabelledRealRuns(t *testing.T) {
	labels, err := os.ReadFile(filepath.Join(corpusDir, "labels.tsv"))
	if err != nil {
		t.Skip("the corpus of real runs is not beside the checkout")
	}
	var loops, found, named, healthy, alarms int
	for _, row := range strings.Split(strings.TrimSpace(string(labels)), "\n")[1:] {
		fields := strings.Split(row, "\t") // file, verdict, causes, first call, last call
		log, err := os.ReadFile(filepath.Join(corpusDir, fields[0]))
		if err != nil {
			t.Fatal(err)
		}
		reported := explain(t, log).Loops
		if fields[1] == "healthy" {
			healthy, alarms = healthy+1, alarms+min(len(reported), 1)
			continue
		}
		first, _ := strconv.Atoi(fields[3]) // 0 for a loop without calls
		last, _ := strconv.Atoi(fields[4])
		hit := slices.IndexFunc(reported, func(l analyze.Loop) bool {
			return first == 0 || l.FirstCall != nil && *l.FirstCall <= last && *l.LastCall >= first
		})
		if loops++; hit >= 0 {
			if found++; strings.Contains(fields[2], string(reported[hit].Cause)) {
				named++
			}
		}
	}
	t.Logf("%d of %d loops found, %d with the right cause; false alarms on %d of %d healthy runs", found, loops, named, alarms, healthy)
	if 100*found < 90*loops || 100*named < 85*loops || 100*alarms > 5*healthy {
		t.Error("want 90% found, 85% with the right cause, and at most 5% false alarms")
	}
}
