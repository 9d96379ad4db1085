package classify

import (
	"slices"
	"testing"
)

func TestPatchEdits(t *testing.T) {
	tests := []struct {
		name, patch string
		want        []Edit
	}{
		{"prose", "- one\n+ two\n@@ three\n", nil},
		{"two hunks", "diff --git a/f.go b/f.go\n--- a/f.go\n+++ b/f.go\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n@@ -9 +9 @@ func\n-x\n\\ No newline at end of file\n+y\n",
			[]Edit{{"f.go", Replace, "a\nb\n", "a\nc\n"}, {"f.go", Replace, "x\n", "y\n"}}},
		{"CRLF, times and blank context", "--- f.orig\t2026-01-01\r\n+++ f\t2026-01-02\r\n@@\r\n-a\r\n\r\n+b\r\n\r\n",
			[]Edit{{"f", Replace, "a\n\n", "\nb\n"}}},
		{"removed SQL comment", "--- a/q.sql\n+++ b/q.sql\n@@\n--- old\n select\n",
			[]Edit{{"q.sql", Replace, "-- old\nselect\n", "select\n"}}},
		{"added and deleted", "--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\ndiff --git a/o b/o\n--- a/o\n+++ /dev/null\n@@ -1 +0,0 @@\n-y\n",
			[]Edit{{"n", Create, "", "x\n"}, {"o", Delete, "y\n", ""}}},
		{"rename", "diff --git a/o b/n\nrename from o\nrename to n\n", []Edit{{"n", Transform, "o", ""}, {"o", Delete, "", ""}}},
		{"envelope", "*** Begin Patch\n*** Update File: a\n k\n-1\n+2\n@@ def f\n--- x\n+++ y\n*** End of File\n*** Add File: b\n+new\n*** Delete File: c\n*** End Patch\n+stray\n",
			[]Edit{{"a", Replace, "k\n1\n", "k\n2\n"}, {"a", Replace, "-- x\n", "++ y\n"}, {"b", Create, "", "new\n"}, {"c", Delete, "", ""}}},
		{"move", "*** Update File: a\n*** Move to: b\n@@\n context only\n@@\n-1\n+2\n",
			[]Edit{{"b", Transform, "a", ""}, {"a", Delete, "", ""}, {"b", Replace, "1\n", "2\n"}}},
	}
	for _, tt := range tests {
		if got := PatchEdits(tt.patch); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
