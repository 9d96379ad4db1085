package gate

// A Bank runs every gate over the steps of one run.
type Bank struct {
	config   *Config
	task     *Task
	curves   []Curve
	shared   []Meter            // the meters that are not PerAgent, indexed like All
	streaks  map[string][]Meter // the others, by agent
	recorder Recorder
}

// NewBank returns a bank that has seen no step.
func NewBank(config *Config) *Bank {
	return &Bank{config: config, shared: make([]Meter, len(All)), streaks: map[string][]Meter{}}
}

// Add feeds one step to every gate. It returns the curves of the step's task,
// indexed like [All]; later steps of that task extend the same slice's curves.
func (b *Bank) Add(s *Step) []Curve {
	if s.Task != b.task {
		b.startTask(s.Task)
	}
	streaks := b.streaks[s.Step.Agent]
	if streaks == nil {
		streaks = make([]Meter, len(All))
		b.streaks[s.Step.Agent] = streaks
	}
	for i := range All {
		meter := &b.shared[i]
		if All[i].Lifetime == PerAgent {
			meter = &streaks[i]
		}
		if *meter == nil {
			*meter = All[i].New(b.config)
		}
		b.recorder = Recorder{curve: &b.curves[i], step: int32(s.Step.Number)}
		(*meter)(s, &b.recorder)
	}
	return b.curves
}

func (b *Bank) startTask(task *Task) {
	b.task, b.curves = task, make([]Curve, len(All))
	clear(b.streaks)
	for i := range All {
		if All[i].Lifetime != PerRun {
			b.shared[i] = nil
		}
	}
}
