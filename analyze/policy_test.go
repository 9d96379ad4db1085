package analyze_test

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/fixtures"
)

func TestSetLeavesEarlierRunsAlone(t *testing.T) {
	policy := analyze.DefaultPolicy()
	run, err := analyze.Read(bytes.NewReader(fixtures.Log("demo")), analyze.ReadOptions{Policy: policy})
	if err != nil {
		t.Fatal(err)
	}
	before := run.Report()
	if err := policy.Set("steps=2"); err != nil {
		t.Fatal(err)
	}
	if after := run.Report(); !reflect.DeepEqual(before, after) {
		t.Errorf("the report changed from %q to %q", before.Headline, after.Headline)
	}
}

func TestSetChangesNothingOnAnError(t *testing.T) {
	for _, settings := range [][]string{{"loop=none of it"}, {"steps=2", "unknown=3"}} {
		policy := analyze.DefaultPolicy()
		if err := policy.Set(settings...); err == nil || !reflect.DeepEqual(policy, analyze.DefaultPolicy()) {
			t.Errorf("%q gave %v; want an error, and the policy as it was", settings, err)
		}
	}
}
