// This file takes the place of the playground's clock: here only the judge moves time.

package runtime

import (
	"internal/hooks"
	"unsafe"
)

var faketime int64 = hooks.Booted
var simulatedWall int64 = hooks.Epoch

//go:linkname nanotime
//go:nosplit
func nanotime() int64 {
	return faketime
}

//go:linkname time_now time.now
func time_now() (sec int64, nsec int32, mono int64) {
	return simulatedWall / 1e9, int32(simulatedWall % 1e9), faketime
}

//go:nosplit
func write(fd uintptr, p unsafe.Pointer, n int32) int32 {
	return write1(fd, p, n)
}
