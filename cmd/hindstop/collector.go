package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastGarbage spares a small heap the many collections that reading a long log would cause.
	leastGarbage = 16 << 20
	// roomyHeap is the size up to which the heap may double between collections, as it does by default.
	roomyHeap = 64 << 20
	// leastGrowth, in percent, keeps a heap that must be larger from being collected without pause.
	leastGrowth = 20
	// runtimeFloor is the heap that the runtime allows at 100 percent, however little is live.
	runtimeFloor = 4 << 20
)

// paceCollector sets how far the heap may grow, anew after each collection, unless the user has a setting.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(heapGrowth(int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*byte), func(struct{}) { paceCollector() }, struct{}{}) // runs after the next collection
}

// heapGrowth returns the percentage by which a heap with so many live bytes may grow.
func heapGrowth(live int64) int {
	garbage := min(max(live, leastGarbage), roomyHeap-live)
	return int(max(100*garbage/max(live, runtimeFloor), leastGrowth))
}
