package simulator

import (
	"internal/hooks"
	"runtime"
	"slices"
	"strings"
	"unsafe"
)

const mostFrames = 12

// A place says on whose behalf a goroutine works. It is the goroutine's label, so those that it starts inherit it.
type place struct {
	_    []struct{} // The runtime may read a label as a list of the profiler's labels, and finds it empty.
	call int
	line any // Where the learner's code began the request that is under way.
}

func currentCall() int {
	if label := (*place)(hooks.Label()); label != nil {
		return label.call
	}
	return -1
}

func here() *place {
	found := &place{call: currentCall(), line: learnerLine()}
	if label := (*place)(hooks.Label()); found.line == nil && label != nil {
		found.line = label.line
	}
	return found
}

// beginRequest lets the Transport's own goroutines know the learner's line.
func beginRequest() func() {
	before := hooks.Label()
	hooks.SetLabel(unsafe.Pointer(here()))
	return func() { hooks.SetLabel(before) }
}

// learnerFrames gives the line and function of the learner's innermost frames on a stack, outermost first.
func learnerFrames(stack []uintptr, most int) (found list) {
	frames := runtime.CallersFrames(stack)
	for more := true; more && len(found) < most; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.File == "/"+hooks.FileName {
			found = append(found, list{frame.Line, strings.TrimPrefix(frame.Function, "main.")})
		}
	}
	slices.Reverse(found)
	return found
}

func ownStack() []uintptr {
	stack := make([]uintptr, 64)
	return stack[:runtime.Callers(2, stack)]
}

func innermostLine(stack []uintptr) any {
	if frames := learnerFrames(stack, 1); frames != nil {
		return frames[0].(list)[0]
	}
	return nil
}

func learnerLine() any {
	return innermostLine(ownStack())
}

// waitingLine is where the oldest goroutine with code of the learner's is blocked.
func waitingLine() any {
	records := make([]runtime.StackRecord, runtime.NumGoroutine()+8)
	count, _ := runtime.GoroutineProfile(records)
	for index := range min(count, len(records)) {
		if line := innermostLine(records[index].Stack()); line != nil {
			return line
		}
	}
	return nil
}
