package analyze_test

import (
	"bytes"
	"fmt"
	"log"
	"strings"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/fixtures"
)

func ExampleRead() {
	run, err := analyze.Read(bytes.NewReader(fixtures.Log("demo")), analyze.ReadOptions{Name: "run.jsonl"})
	if err != nil {
		log.Fatal(err)
	}
	report := run.Report()
	fmt.Println(report.Headline)
	for _, loop := range report.Loops {
		fmt.Println(loop.Cause, *loop.Tool, loop.Cost)
	}
	// Output:
	// Should have stopped at call 10: $44.17 of $47.09 was avoidable.
	// uninformative-tool search_code $46.16
}

func ExampleParsePolicy() {
	policy, err := analyze.ParsePolicy("hindstop.toml", strings.NewReader("[gates]\ncost = \"$1\""))
	if err != nil {
		log.Fatal(err)
	}
	run, err := analyze.Read(bytes.NewReader(fixtures.Log("demo")), analyze.ReadOptions{Policy: policy})
	if err != nil {
		log.Fatal(err)
	}
	stop := run.Report().Stops[0]
	fmt.Println(stop.Gates, "at step", stop.Step)
	// Output: [cost] at step 5
}

func ExampleRun_Handoff() {
	run, err := analyze.Read(bytes.NewReader(fixtures.Log("demo")), analyze.ReadOptions{Detailed: true})
	if err != nil {
		log.Fatal(err)
	}
	handoff, err := run.Handoff(analyze.HandoffOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(handoff.Rollback.Changed)
	// Output: [src/users.js]
}

func ExampleSummarize() {
	var reports []*analyze.Report
	for _, name := range []string{"missing-exit", "healthy-polling"} {
		run, err := analyze.Read(bytes.NewReader(fixtures.Log(name)), analyze.ReadOptions{Name: name})
		if err != nil {
			log.Fatal(err)
		}
		reports = append(reports, run.Report())
	}
	summary := analyze.Summarize(reports)
	fmt.Println(summary.Stopped, "of", summary.Runs, "stopped:", summary.Causes[0].Name)
	// Output: 1 of 2 stopped: missing-exit
}

func ExampleWatch() {
	watcher := analyze.Watch(analyze.WatchOptions{Alert: func(alert analyze.Alert) {
		if alert.Action == analyze.ActionStop {
			fmt.Println("stop at step", alert.Step, alert.Gates)
		}
	}})
	if _, err := watcher.Write(fixtures.Log("demo")); err != nil {
		log.Fatal(err)
	}
	if _, err := watcher.Finish(); err != nil {
		log.Fatal(err)
	}
	// Output: stop at step 10 [loop]
}

func ExampleTune() {
	var samples []*analyze.Sample
	for name, outcome := range map[string]analyze.Outcome{"missing-exit": analyze.Failure, "healthy-polling": analyze.Success} {
		sample, err := analyze.ReadSample(bytes.NewReader(fixtures.Log(name)), analyze.ReadOptions{Name: name})
		if err != nil {
			log.Fatal(err)
		}
		sample.Outcome = outcome
		samples = append(samples, sample)
	}
	tuning, err := analyze.Tune(samples, analyze.TuneOptions{MaxFalseStops: 0.05})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tuning.Basis)
	// Output: too-few-successes
}
