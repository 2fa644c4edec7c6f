package simulator

import (
	"internal/hooks"
	"maps"
	"runtime"
	"slices"
)

// A loop that never waits lets the others run after so many statements. Real time would not do, since it varies.
const statementsInSlice = 1000

// Go's own limit on a stack is beyond the limit on memory.
const largestStack = hooks.MemoryBytes / 32

// The calls that overlap take their turn in this order: the chosen one, the others, and the chosen one again if it
// was stopped. At first all are held, so that the order does not depend on which wakes first.
const (
	chosenCall = iota
	otherCalls
	stoppedCall
	nobody
)

var (
	statements int
	ranNow     = map[int]bool{} // The calls that have run a statement at this instant.
	preemption struct {
		overlapping list
		call, point int
		released    int
		held        [nobody][]chan struct{}
	}
)

func expectPreemption(asked any) {
	if fields, isAsked := asked.(list); isAsked && preemption.overlapping == nil {
		preemption.overlapping, preemption.call, preemption.point = fields[0].(list), fields[1].(int), fields[2].(int)
		preemption.released = nobody
	}
}

// Line comes before each statement of the learner's code.
func Line(line int) {
	if statements++; statements%statementsInSlice == 0 {
		if hooks.StackSize() > largestStack {
			panicked("stack overflow")
		}
		runtime.Gosched()
	}
	call := currentCall()
	if running[call] == nil {
		return
	}
	ranNow[call] = true
	if preemption.point < 0 || !slices.Contains(preemption.overlapping, any(call)) {
		return
	}
	if call != preemption.call {
		hold(otherCalls)
		return
	}
	if hold(chosenCall); len(preemption.held[otherCalls]) > 0 {
		if preemption.point--; preemption.point < 0 {
			report("Preempted", line)
			hold(stoppedCall)
		}
	}
}

func hold(group int) {
	if preemption.released == nobody || group > preemption.released {
		release := make(chan struct{})
		preemption.held[group] = append(preemption.held[group], release)
		<-release
	}
}

// releaseHeld lets the next group run, and says whether there was one.
func releaseHeld() bool {
	for group, held := range preemption.held {
		if len(held) > 0 {
			preemption.released, preemption.held[group] = group, nil
			for _, release := range held {
				close(release)
			}
			return true
		}
	}
	preemption.released = nobody
	return false
}

// reportOverlaps names the calls that could have interrupted each other at this instant.
func reportOverlaps() {
	if len(ranNow) > 1 {
		for _, call := range slices.Sorted(maps.Keys(ranNow)) {
			report("Overlapped", call, true)
		}
	}
	clear(ranNow)
}
