package analyze_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/hindstop/hindstop/analyze"
)

func TestSavedResultsAreUntrusted(t *testing.T) {
	const healthy = `{"schema":1,"file":"a","verdict":"healthy"`
	for input, want := range map[string]string{
		healthy + `}`: `"loops":[]`,
		"\ufeff" + healthy + `,"totals":null,"gates":[null],"loops":[null],"later":1}` + "\r\n": `"score":null`,
		healthy + `,"why":"\u001b[2J##[error]x","fingerprint":"##[error]"}`:                     `"why":"## [error]x"`,
		healthy + `,"fingerprint":"::error::"}`:                                                 `"fingerprint":""`,
		`{"schema":1,"file":"\u001b[1mb","error":"cut"}`:                                        `"unreadable":[{"file":"b","error":"cut"}]`,
		`{"schema":1,"runs":null,"unreadable":null,"passed_over":3}`:                            `"passed_over":3`,
		`{"schema":2,"runs":[{"verdict":{}}]}`:                                                  "the schema is 2, and this hindstop reads 1",
		`{"runs":[{"defences":7,"schema":2}],"schema":2}`:                                       "the schema is 2",
		healthy + "}\n" + healthy:                                                               "after 1 run: the JSON is cut short",
		healthy + "}\n]":                                                                        "after 1 run: invalid character",
		healthy + "}\n7":                                                                        "a JSON object was expected",
		healthy + `,"totals":{"steps":"many"}}`:                                                 `"totals.steps" cannot be a JSON string`,
		healthy + `,"totals":{"cost_usd":-5}}`:                                                  "negative or absurdly large",
		healthy + `,"totals":{"cost_usd":1e308}}`:                                               "negative or absurdly large",
		healthy + `,"gates":[{"state":"fired"}]}`:                                               "a gate that fired without",
		`{"schema":1,"file":"a","verdict":"stop"}`:                                              `that its "stops" contradict`,
		`{"schema":1,"file":"a","verdict":"stop","stops":[null]}`:                               `a stop without "gates"`,
		`{"schema":1,"file":"a","verdict":null}`:                                                `has no "verdict"`,
		`{"schema":1,"unreadable":[],"runs":[null]}`:                                            `has no "file"`,
	} {
		b, saved, err := analyze.ReadBatch(strings.NewReader(input), analyze.ReadOptions{})
		got := fmt.Sprint(err)
		if err == nil {
			analyze.Summarize(b.Runs)
			data, _ := json.Marshal(b)
			got = string(data)
		}
		if !saved || !strings.Contains(got, want) {
			t.Errorf("%s: saved %v, got %s, want %s", input, saved, got, want)
		}
	}
}

func TestAnIndexIsNotSavedResults(t *testing.T) {
	_, saved, err := analyze.ReadBatch(strings.NewReader(`{"schema":1,"runs":["a.jsonl"]}`), analyze.ReadOptions{})
	if saved || !errors.Is(err, analyze.ErrNotALog) {
		t.Errorf("saved %v, error %v", saved, err)
	}
}

func TestAStreamCutBeforeAnyTextSaysSo(t *testing.T) {
	const gzipHeader = "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03"
	if _, _, err := analyze.ReadBatch(strings.NewReader(gzipHeader), analyze.ReadOptions{}); !strings.Contains(fmt.Sprint(err), "cut short") {
		t.Errorf("got %v", err)
	}
}

func TestAnOversizedReportIsRefused(t *testing.T) {
	input := []io.Reader{strings.NewReader(`{"schema":1,"verdict":"healthy","file":"`)}
	mebibyte := strings.Repeat("a", 1<<20)
	for range 65 {
		input = append(input, strings.NewReader(mebibyte))
	}
	if _, _, err := analyze.ReadBatch(io.MultiReader(input...), analyze.ReadOptions{}); !strings.Contains(fmt.Sprint(err), "over the limit of 64 MiB") {
		t.Errorf("got %v", err)
	}
}

// Each member of a real report is left out in turn, at every depth.
func TestNoMissingFieldPanics(t *testing.T) {
	data, _ := json.Marshal(scored(t, logText(searching("A", 12)))[0])
	for at := range data {
		if data[at] != '"' || at == 0 || data[at-1] != '{' && data[at-1] != ',' {
			continue
		}
		damaged := string(data[:at+1]) + "x" + string(data[at+1:])
		if b, _, err := analyze.ReadBatch(strings.NewReader(damaged), analyze.ReadOptions{}); err == nil {
			b.Runs[0].SetOutcome(analyze.Success)
			if s := analyze.Summarize(b.Runs); s.Stopped != 1 {
				t.Errorf("without the member at byte %d, %d runs are stopped", at, s.Stopped)
			}
		}
	}
}
