package main

import "testing"

func TestHeapGrowth(t *testing.T) {
	for mib, want := range map[int64]int{0: 400, 8: 200, 30: 100, 50: 52, 76: 30, 2000: 30} {
		if got := heapGrowth(mib << 20); got != want {
			t.Errorf("%d MiB live: %d%%, want %d%%", mib, got, want)
		}
	}
}
