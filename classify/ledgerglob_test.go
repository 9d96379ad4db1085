package classify

import (
	"slices"
	"testing"
)

func TestARepeatedGlobTakesWhatHasAppearedSince(t *testing.T) {
	create := func(name string) Edit { return Edit{Path: name, Op: Create, New: "text"} }
	remove := Edit{Path: "out/*.tmp", Op: Delete}
	var l ledger
	for i, c := range []struct {
		before []Edit
		want   []string
	}{
		{[]Edit{create("out/a.tmp"), create("out/1.txt"), create("out/2.txt"), create("out/3.txt"), create("out/4.txt")}, []string{"out/a.tmp"}},
		{nil, nil},
		{[]Edit{create("out/c.tmp"), create("out/a.tmp"), create("other/b.tmp")}, []string{"out/a.tmp", "out/c.tmp"}},
		{[]Edit{create("out/d.tmp"), {Path: "out/d.tmp", Op: Delete}}, nil},
	} {
		l.apply(c.before, 0)
		var got []string
		for _, change := range l.apply([]Edit{remove}, 0) {
			got = append(got, change.Path)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("removal %d took %v, want %v", i+1, got, c.want)
		}
	}
}
