package main

import "testing"

func TestHeapGrowth(t *testing.T) {
	for mib, want := range map[int64]int{0: 400, 8: 200, 30: 100, 50: 36, 68: 25, 2000: 25} {
		if got := heapGrowth(mib << 20); got != want {
			t.Errorf("%d MiB live: %d%%, want %d%%", mib, got, want)
		}
	}
}
