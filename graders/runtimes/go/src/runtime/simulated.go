// The program has one thread and one processor, so the order of its goroutines follows from the code and the seed.

package runtime

import (
	"internal/hooks"
	"internal/stringslite"
	"unsafe"
)

var simulatedStartupRand = [16]byte{0: 1, 8: 1}
var simulatedIdler guintptr

func init() {
	hooks.AwaitIdle = func() int64 {
		simulatedIdler.set(getg())
		gopark(nil, nil, waitReasonZero, traceBlockGeneric, 1)
		return timeSleepUntil()
	}
	hooks.SetClocks = func(monotonic, wall int64) { faketime, simulatedWall = monotonic, wall }
	hooks.Reseed = func(seed [32]byte) {
		globalRand.state.Init(seed)
		mrandinit(getg().m)
	}
	hooks.StackSize = func() uintptr { return getg().stack.hi - getg().stack.lo }
	hooks.Label = func() unsafe.Pointer { return getg().labels }
	hooks.SetLabel = func(label unsafe.Pointer) { getg().labels = label }
}

// simulatedIdle wakes the goroutine that talks to the judge. The scheduler calls it when nothing else can run.
func simulatedIdle() bool {
	idler := simulatedIdler.ptr()
	if idler != nil {
		simulatedIdler = 0
		ready(idler, 0, false)
	}
	return idler != nil
}

func simulatedPanic(value any) {
	if hooks.Panic != nil {
		hooks.Panic(value)
	}
}

// simulatedMap makes reserved memory usable. Go would map it afresh, which the kernel's limit on data does not count.
func simulatedMap(start unsafe.Pointer, size uintptr) {
	if _, errno := mprotect(start, size, _PROT_READ|_PROT_WRITE); errno != 0 {
		throw("out of memory")
	}
}

// simulatedThrow tells the judge if the runtime is giving up for lack of memory.
//
//go:nosplit
func simulatedThrow(reason string) {
	systemstack(func() {
		if message := hooks.OutOfMemory; message != nil && stringslite.Index(reason, "memory") >= 0 {
			write1(hooks.Channel, unsafe.Pointer(&message[0]), int32(len(message)))
			exit(0)
		}
	})
}
