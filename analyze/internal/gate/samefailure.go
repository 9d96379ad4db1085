package gate

import "github.com/hindstop/hindstop/classify"

func sameFailure(*Config) Meter {
	type row struct {
		streak
		key uint64
	}
	rows := map[string]row{}
	return func(s *Step, r *Recorder) {
		r.Set(0)
		for i := range s.Calls {
			j := &s.Calls[i]
			switch j.Outcome {
			case classify.Failed:
				last := rows[j.Group]
				if last.key != j.ErrorKey {
					last = row{key: j.ErrorKey}
				}
				last.extend(s.Step.Number)
				rows[j.Group] = last
				r.SetAt(j.Call, last.count, func() string { return j.Error })
			case classify.Answered, classify.Silent, classify.Empty:
				delete(rows, j.Group)
			}
		}
	}
}
