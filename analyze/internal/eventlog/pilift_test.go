package eventlog

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// Whatever the lifter accepts, it must read exactly as gjson does.
func FuzzLiftedTextIsWhatGjsonReads(f *testing.F) {
	for _, seed := range []string{`a\nb\t\"c\"\\`, `é世界\u00e9\ud83d\ude00\/`, `\ud83d`, `\u12`, `\x`, "raw\ttab", `torn{"type":"x"}`, `"},{"text":"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, inside string) {
		line := `{"type":"message",` + piResultStart + piTextStart + strings.Repeat("x", minLifted) + inside + piTextEnd + `,"isError":false}}`
		var lifter piLifter
		if lifter.shorten([]byte(line)) == "" {
			if valid(line) && !strings.Contains(inside, `"`) && len(line) <= maxLifted {
				t.Fatalf("declined %q", inside)
			}
			return
		}
		if want := gjson.Get(line, "message.content.0.text").Str; !valid(line) || lifter.text != want {
			t.Fatalf("%q was read as %q", inside, lifter.text[minLifted:])
		}
	})
}
