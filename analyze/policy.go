package analyze

import "github.com/hindstop/hindstop/analyze/internal/policy"

// A Policy holds each gate's limit and action. The zero value is the default
// policy. Any number of logs can be read under one at once, as long as it is not changed.
type Policy struct {
	inner *policy.Policy
}

// DefaultPolicy returns the policy that stops a run only at limits which successful runs almost never reach.
func DefaultPolicy() *Policy { return &Policy{policy.Default()} }

// StrictPolicy returns the handbook's limits, with every gate on stop.
func StrictPolicy() *Policy { return &Policy{policy.Strict()} }

// Set changes gates, by settings such as "loop=4", "cost=$5" or "time=warn".
// A limit without a setting for the action also means stop.
func (p *Policy) Set(settings ...string) error {
	p.inner = p.settings()
	return p.inner.Set(settings...)
}

func (p *Policy) settings() *policy.Policy {
	if p == nil || p.inner == nil {
		return policy.Default()
	}
	return p.inner
}
