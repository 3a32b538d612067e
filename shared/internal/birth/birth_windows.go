package birth

import (
	"os"
	"syscall"
	"time"
)

// Of returns as much of a file's birth as can be told.
func Of(path string) Birth {
	if info, err := os.Stat(path); err == nil {
		if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
			return Birth{Time: time.Unix(0, data.CreationTime.Nanoseconds())}
		}
	}
	return Birth{}
}
