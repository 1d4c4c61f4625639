package host

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"
)

func (h *Host) systemNatives() natives {
	return natives{
		"os":          runtime.GOOS,
		"arch":        runtime.GOARCH,
		"cpus":        runtime.NumCPU(),
		"pid":         os.Getpid(),
		"timeOrigin":  float64(h.started.UnixMicro()) / 1e3,
		"now":         func() float64 { return float64(time.Since(h.started)) / 1e6 },
		"cwd":         h.worker.Dir,
		"homedir":     os.UserHomeDir,
		"hostname":    os.Hostname,
		"tmpdir":      func() string { return filepath.Clean(os.TempDir()) },
		"environment": os.Environ,
		"memory": func() []uint64 {
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			return []uint64{stats.Sys - stats.HeapReleased, stats.HeapSys, stats.HeapAlloc}
		},
		"cleanPosix": path.Clean,
		"cleanPath":  filepath.Clean,
		"volumeName": filepath.VolumeName,
	}
}
