package eventlog

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/hindstop/hindstop/classify"
)

var (
	storyNotices = []string{"prompt", "nudge", "workdir", "compaction", "overhead", "interrupt", "finished", "capped", "crashed", "retry"}
	storyStates  = []string{"missing", "returned", "nothing", "rejected", "denied", "running", "withheld", "skipped"}
	storyEdits   = []string{"replace", "create", "overwrite", "splice", "transform", "touch", "delete"}
)

// A story is a sink that writes one line for each event, so that a test can state all that a log yields.
type story struct{ strings.Builder }

func (s *story) Step(step *classify.Step) {
	fmt.Fprint(s, "step", storyPart(" of %s", step.Agent), storyPart(" %q", step.Text), storyUsage(step.Usage))
	if step.Interrupted {
		fmt.Fprint(s, " interrupted")
	}
	for _, c := range step.Calls {
		fmt.Fprintf(s, "\n  %s", storyCall(c))
	}
	fmt.Fprintln(s)
}

func (s *story) Notice(n Notice) { fmt.Fprintln(s, storyNotices[n.Kind]+storyPart(" %q", n.Text)) }

func (s *story) Late(call int, result classify.Result) {
	fmt.Fprintln(s, "late", call, storyResult(result))
}

func storyPart(format, value string) string {
	if value == "" {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func storyUsage(u classify.Usage) string {
	if u.Tokens() == 0 && u.CostUSD == 0 {
		return ""
	}
	text := fmt.Sprintf("%s %d/%d/%d/%d", storyPart(" %s", u.Model), u.Input, u.Output, u.CacheRead, u.CacheWrite)
	if u.CostUSD > 0 {
		text += fmt.Sprintf(" $%g", u.CostUSD)
	}
	return text
}

func storyCall(c *classify.Call) string {
	text := c.Tool + storyPart(" %s", string(c.Kind)) + storyPart(" %q", c.Command)
	if len(c.Edits) == 0 {
		text += storyPart(" in %s", c.Path)
	}
	for _, edit := range c.Edits {
		text += " " + storyEdits[edit.Op] + ":" + edit.Path
	}
	for _, todo := range c.Todos {
		text += fmt.Sprintf(" [%c]%s", " >x-"[todo.State], todo.Text)
	}
	return text + " -> " + storyResult(c.Result)
}

func storyResult(r classify.Result) string {
	text := storyStates[r.State]
	if r.Flagged {
		text += " flagged"
	}
	if r.HasExit {
		text += fmt.Sprint(" exit ", r.Exit)
	}
	if r.Duration > 0 {
		text += " " + r.Duration.String()
	}
	return text + storyPart(" %q", r.Text)
}

func tellStory(t *testing.T, log, format string) string {
	t.Helper()
	var s story
	summary, err := Read(strings.NewReader(log), "", &s)
	if err != nil {
		t.Fatal(err)
	}
	if summary.Format != format {
		t.Errorf("read as %s, want %s", summary.Format, format)
	}
	fmt.Fprint(&s, storyPart("run %s\n", summary.RunID))
	for _, u := range summary.Stated {
		fmt.Fprintln(&s, "stated"+storyUsage(u))
	}
	for _, p := range summary.Problems {
		fmt.Fprintln(&s, "warning:", p.Message)
	}
	return strings.TrimSpace(s.String())
}

// wantStory checks a log as it is written, and again with its keys sorted.
func wantStory(t *testing.T, format, log, want string) {
	t.Helper()
	var sorted strings.Builder
	for records := json.NewDecoder(strings.NewReader(log)); records.More(); {
		var rec any
		if err := records.Decode(&rec); err != nil {
			t.Fatal(err)
		}
		if err := json.NewEncoder(&sorted).Encode(rec); err != nil {
			t.Fatal(err)
		}
	}
	for _, form := range []string{log, sorted.String()} {
		if got := tellStory(t, form, format); got != strings.TrimSpace(want) {
			t.Fatalf("got:\n%s\nwant:%s", got, want)
		}
	}
}

// storyWhileOpen returns what a watcher has seen of a log to which more may be written.
func storyWhileOpen(t *testing.T, log string) (seen string) {
	t.Helper()
	var s story
	end := storyProbe(func() { seen = strings.TrimSpace(s.String()) })
	if _, err := Read(io.MultiReader(strings.NewReader(log+"\n"), end), "", &s); err != nil {
		t.Fatal(err)
	}
	return seen
}

type storyProbe func()

func (probe storyProbe) Read([]byte) (int, error) {
	probe()
	return 0, io.EOF
}

func TestStreamsPassStepsOnWhileTheyAreOpen(t *testing.T) {
	for name, log := range map[string]string{
		"claude-code": `{"type":"assistant","session_id":"s","message":{"id":"m","content":[{"type":"tool_use","id":"a","name":"ping","input":{}}]}}
{"type":"stream_event","session_id":"s","event":{"type":"message_stop"}}
{"type":"user","session_id":"s","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"pong"}]}}`,
		"codex": `{"type":"item.completed","item":{"id":"a","type":"command_execution","command":"ping","aggregated_output":"pong"}}`,
		"gemini-cli": `{"type":"tool_use","tool_id":"a","tool_name":"ping","parameters":{}}
{"type":"tool_result","tool_id":"a","status":"success","output":"pong"}`,
		"opencode": `{"sessionID":"s","part":{"type":"tool","tool":"ping","state":{"status":"completed","output":"pong"}}}
{"sessionID":"s","part":{"type":"step-finish","reason":"tool-calls"}}`,
		"hindstop": `{"tool":"ping","result":"pong"}`,
	} {
		if seen := storyWhileOpen(t, log); !strings.HasSuffix(seen, `returned "pong"`) {
			t.Errorf("%s: a watcher has seen only %q", name, seen)
		}
	}
}
