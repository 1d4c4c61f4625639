package worker

import (
	"runtime/debug"
	"runtime/metrics"
)

// limitMemory has garbage collected before the worker reaches the size at which it is killed.
func limitMemory(killedAt int64) {
	debug.SetMemoryLimit(killedAt / 4 * 3) // the rest is for the program itself, and for the collector's lag
}

// spareMemory is how much a checkpoint may use, so that saving the bindings is not what loses them.
func spareMemory() int {
	const least, most = 8 << 20, 1 << 30
	samples := []metrics.Sample{{Name: "/gc/gomemlimit:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	return int(min(max(int64(samples[0].Value.Uint64())-int64(samples[1].Value.Uint64()), least), most))
}
