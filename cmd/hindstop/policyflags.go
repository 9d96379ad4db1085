package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/hindstop/hindstop/analyze"
)

// policyFlags choose the policy in force.
type policyFlags struct {
	name  string
	gates []string
}

func definePolicyFlags(flags *pflag.FlagSet) *policyFlags {
	f := &policyFlags{}
	flags.StringVar(&f.name, "policy", "", "default, strict or a `FILE`; without it, ./hindstop.toml if present, else default")
	flags.StringArrayVar(&f.gates, "gate", nil, "`NAME=LIMIT` or NAME=stop|warn|off; repeatable; a limit alone also means stop")
	return f
}

func (f *policyFlags) load() (*analyze.Policy, error) {
	var policy *analyze.Policy
	switch f.name {
	case "", "default":
		policy = analyze.DefaultPolicy()
	case "strict":
		policy = analyze.StrictPolicy()
	default:
		return nil, fmt.Errorf("unknown policy %q", f.name)
	}
	if err := policy.Set(f.gates...); err != nil {
		return nil, fmt.Errorf("--gate: %w", err)
	}
	return policy, nil
}
