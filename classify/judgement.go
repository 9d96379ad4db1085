package classify

// An Assessment is the judgement on one step.
type Assessment struct {
	Step     *Step
	Calls    []Judgement // one for each call of the step
	Progress bool        // some call brought something new
	Stalled  bool        // it brought nothing new, and had no good reason
	Waiting  bool        // the step let real time pass on purpose, or waited for someone
	Laps     int         // laps of the loop that a step without calls continues
}

// A Judgement says what one call did and what its result means.
type Judgement struct {
	Call     *Call
	Kind     Kind      // for a shell call, the kind of what it runs
	Group    string    // the tool, or for a shell call the main program: "grep", "git status"
	Commands []Command // what a shell call runs, in order

	ArgsKey, ResultKey uint64 // equal for questions, and for answers, that are the same; not stable between releases

	Outcome  Outcome
	Error    string // the line of the result that names the failure
	ErrorKey uint64 // equal for failures that are the same

	Progress bool
	Laps     int // laps of the loop that this call continues
	Changes  []Change
	Tests    *TestRun // nil unless the result reports on tests

	transient bool // waiting may cure the failure
}

// An Outcome is the meaning of a result.
type Outcome string

// The outcomes of a call.
const (
	Answered   Outcome = "answered"
	Silent     Outcome = "silent" // succeeded with nothing to say
	Empty      Outcome = "empty"  // a question that got no answer
	Failed     Outcome = "failed"
	Unanswered Outcome = "unanswered"
	NotRun     Outcome = "not-run"
)

// A Command is one simple command of a shell command line, with its wrappers
// (sudo, env, timeout, xargs, bash -c) taken off.
type Command struct {
	Name     string   // the program, without its folder
	Args     []string // unquoted; an expansion stays as written, unless the line itself sets the variable
	Dir      string   // where earlier cd commands on the line have led; empty for the starting folder
	Input    string   // a here-document or here-string
	Wrappers []string // the words that were taken off, outermost first
	Elevated bool     // run through sudo or the like

	piped bool // reads the output of the command before it
}

// A Change is what a call did to one file.
type Change struct {
	Path   string // cleaned, and relative to the run's folder when it is inside it
	Effect Effect

	// How the file now differs from the start of the task.
	Differs        bool
	Created        bool // the run made the file
	Deleted        bool
	Moved          bool // deleted under this name only
	Added, Removed int
	LowerBound     bool // the log does not show every changed line

	Edits []Edit // the edits of this call that led here
}

// An Effect says where a write left a file.
type Effect uint8

// The effects of a write.
const (
	NewState  Effect = iota // a state that the file has not had
	Unchanged               // the same content, or the same edit once more
	Reverted                // an earlier state
)

// A TestRun is what a test runner reported.
type TestRun struct {
	Suite                   string // equal for runs of the same tests
	Passed, Failed, Skipped int    // errors count as failures
	Counted                 bool   // the counts are the runner's totals, not just the cases in sight
	Complete                bool   // every test ran, and Failing names each one that failed
	Passing, Failing        []string
}
