package classify_test

import (
	"fmt"

	"github.com/hindstop/hindstop/classify"
)

func ExampleJudge() {
	var judge classify.Judge
	judge.StartTask("Find the retry helper.")
	for i, query := range []string{"retry", "backoff", "again", "redo", "repeat", "attempt"} {
		judge.Step(&classify.Step{Number: i + 1, Calls: []*classify.Call{{
			Number: i + 1, Tool: "search", Args: []classify.Arg{{Name: "query", Value: query}},
			Result: classify.Result{State: classify.Returned},
		}}})
	}
	for _, loop := range judge.Loops(0) {
		fmt.Println(loop.Cause, loop.Arguments, loop.Laps)
	}
	// Output: uninformative-tool changing 6
}
