package main

import "testing"

func TestHeapGrowth(t *testing.T) {
	for mib, want := range map[int64]int{0: 400, 8: 200, 30: 100, 50: 28, 64: 20, 2000: 20} {
		if got := heapGrowth(mib << 20); got != want {
			t.Errorf("%d MiB live: %d%%, want %d%%", mib, got, want)
		}
	}
}
