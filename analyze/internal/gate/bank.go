package gate

import "slices"

// A Bank runs every gate over the steps of one run.
type Bank struct {
	config   *Config
	task     *Task
	curves   []Curve
	shared   []Meter            // the main agent's meters, indexed like All
	streaks  map[string][]Meter // each sub-agent's own PerAgent meters
	recorder Recorder
}

// NewBank returns a bank that has seen no step.
func NewBank(config *Config) *Bank {
	return &Bank{config: config, shared: make([]Meter, len(All)), streaks: map[string][]Meter{}}
}

// Add feeds steps of one task to every gate. It returns the task's curves,
// indexed like [All]; later steps of that task extend the same slice's curves.
func (b *Bank) Add(steps ...*Step) []Curve {
	if steps[0].Task != b.task {
		b.startTask(steps[0].Task)
	}
	for i := range All {
		for _, s := range steps {
			b.recorder = Recorder{curve: &b.curves[i], step: int32(s.Step.Number)}
			b.meter(i, s.Step.Agent)(s, &b.recorder)
		}
	}
	return b.curves
}

func (b *Bank) meter(index int, agent string) Meter {
	meters := b.shared
	if agent != "" && All[index].Lifetime == PerAgent {
		if meters = b.streaks[agent]; meters == nil {
			meters = make([]Meter, len(All))
			b.streaks[agent] = meters
		}
	}
	if meters[index] == nil {
		meters[index] = All[index].New(b.config)
	}
	return meters[index]
}

// maxReused is the most points that are copied, so that their room can serve again.
const maxReused = 1 << 12

// startTask packs the curves of the task before into one array of the exact size, and takes over their room.
func (b *Bank) startTask(task *Task) {
	total := 0
	for _, curve := range b.curves {
		total += len(curve.Points)
	}
	curves := make([]Curve, len(All))
	if total <= maxReused {
		packed := make([]Point, 0, total)
		for i := range b.curves {
			points, start := b.curves[i].Points, len(packed)
			packed = append(packed, points...)
			b.curves[i].Points, curves[i].Points = slices.Clip(packed[start:]), points[:0]
		}
	}
	b.task, b.curves = task, curves
	clear(b.streaks)
	for i := range All {
		if All[i].Lifetime != PerRun {
			b.shared[i] = nil
		}
	}
}
