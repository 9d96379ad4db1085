package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/fixtures"
)

// A guardRun is hindstop guard, with --log run.jsonl, in a folder that holds in.jsonl.
type guardRun struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr bytes.Buffer
}

func newGuardRun(t *testing.T, log []byte, args ...string) *guardRun {
	t.Parallel()
	r := &guardRun{t: t, Cmd: exec.Command("hindstop", append([]string{"guard", "--log=run.jsonl"}, args...)...)}
	r.Dir, r.Stdout, r.Stderr = t.TempDir(), &r.stdout, &r.stderr
	if err := os.WriteFile(filepath.Join(r.Dir, "in.jsonl"), log, 0o644); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *guardRun) start() {
	if err := r.Start(); err != nil {
		r.t.Fatal(err)
	}
}

func (r *guardRun) finish(status int) {
	r.t.Helper()
	if r.Process == nil {
		r.start()
	}
	if err := r.Wait(); r.ProcessState.ExitCode() != status || strings.Contains(r.stderr.String(), "stand-in:") {
		r.t.Fatalf("%v, want status %d:\n%s", err, status, &r.stderr)
	}
}

func (r *guardRun) file(name string) []byte {
	text, err := os.ReadFile(filepath.Join(r.Dir, name))
	if err != nil {
		r.t.Fatal(err)
	}
	return text
}

func (r *guardRun) checkOutput(want []byte) {
	r.t.Helper()
	if saved := r.file("run.jsonl"); !bytes.Equal(r.stdout.Bytes(), want) || !bytes.Equal(saved, want) {
		r.t.Errorf("%d bytes passed on and %d saved, want the agent's %d", r.stdout.Len(), len(saved), len(want))
	}
}

func explainLog(t *testing.T, log []byte) *analyze.Report {
	run, err := analyze.Read(bytes.NewReader(log), analyze.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return run.Report()
}

// untilStep cuts a constructed log just before the response that follows a step.
func untilStep(log []byte, step int) (cut []byte) {
	for line := range bytes.Lines(log) {
		if bytes.Contains(line, []byte(`"role":"assistant"`)) {
			if step--; step < 0 {
				break
			}
		}
		cut = append(cut, line...)
	}
	return cut
}

func TestGuardDoesWhatExplainPredicts(t *testing.T) {
	for _, name := range fixtures.Names() {
		t.Run(name, func(t *testing.T) {
			log := fixtures.Log(name)
			if strings.HasPrefix(name, "healthy") {
				r := newGuardRun(t, log, "--", "stand-in", "print=in.jsonl", "exit=3")
				r.finish(3)
				if r.checkOutput(log); r.stderr.Len() > 0 {
					t.Errorf("a healthy run is remarked on:\n%s", &r.stderr)
				}
				return
			}
			// The agent prints nothing past the predicted step, so only a stop at that very step ends it.
			stop := explainLog(t, log).Stops[0]
			log = untilStep(log, stop.Step)
			r := newGuardRun(t, log, "-o=stop.json", "--", "stand-in", "print=in.jsonl", "hang")
			r.finish(exitFound)
			r.checkOutput(log)
			var handoff analyze.Handoff
			if err := json.Unmarshal(r.file("stop.json"), &handoff); err != nil || handoff.Moment != "stop" || handoff.Step != stop.Step {
				t.Errorf("hand-off at the %s at step %d (%v), want the stop at step %d", handoff.Moment, handoff.Step, err, stop.Step)
			}
			if want := fmt.Sprintf("hindstop: stop at step %d: %s ", stop.Step, stop.Gates[0]); !strings.Contains(r.stderr.String(), want) {
				t.Errorf("no %q in:\n%s", want, &r.stderr)
			}
		})
	}
}

func TestGuardKeepsWhatFollowsTheInterrupt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an interrupt needs a console")
	}
	log := fixtures.Log("missing-exit")
	r := newGuardRun(t, log, "--grace=1m", "--", "stand-in", "catch", "print=in.jsonl", "await", "print=in.jsonl")
	r.finish(exitFound)
	r.checkOutput(bytes.Repeat(log, 2))
	if got := r.stderr.String(); !strings.Contains(got, "stand-in got interrupt") || strings.Count(got, "hindstop: stop") != 1 {
		t.Errorf("want one stop, by an interrupt:\n%s", got)
	}
}

func TestGuardPassesOnWhatItCannotRead(t *testing.T) {
	junk := bytes.Repeat([]byte("\x00\xff not a log\r\n"), 120_000)
	r := newGuardRun(t, junk, "--", "stand-in", "print=in.jsonl")
	r.finish(exitDone)
	r.checkOutput(junk)
}
