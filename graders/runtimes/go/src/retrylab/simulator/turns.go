// Package simulator plays one run of a learner's Go program, in turns with the judge.
//
// A goroutine runs until it waits, and no two run at once, so nothing here needs a lock.
package simulator

import (
	"crypto/sha256"
	"internal/hooks"
	"math"
	"math/rand/v2"
	"time"
	_ "time/tzdata" // The sandbox has no files to read zones from.
)

// Code that reads the clock in a loop must see it move. After so many readings without a wait, each one takes time.
const freeReadings, readingTime = 2000, 10 * time.Millisecond

var (
	now, epoch int64
	readings   int
	isScript   bool
	identified = make(chan struct{})
)

// init ends once the seed and the clock are set, and so before the learner's variables get their values.
func init() {
	time.Local = time.FixedZone("", hooks.UTCOffset*3600)
	hooks.OutOfMemory = frame("Yield", list{list{"Breach", "memory", nil}}, nil, list{}, 0)
	hooks.ReadClock, hooks.Print, hooks.Panic = readClock, write, panicked
	hooks.Exit = func() { breach("exit") }
	hooks.Entropy = func(buffer []byte) {
		for index := range buffer {
			buffer[index] = byte(rand.Uint32())
		}
	}
	hooks.LookUp, hooks.Dial, hooks.BeginRequest, hooks.UseConnection = lookUp, dial, beginRequest, useConnection
	hooks.SocketAt = func(descriptor int) hooks.Socket { return socketAt(descriptor) }
	go takeTurns()
	<-identified
}

func takeTurns() {
	for {
		turn := receive().(list)
		accepting, undisturbed = turn[2].(bool), turn[3].(bool)
		now = int64(turn[0].(int))
		for _, notice := range turn[1].(list) {
			obey(notice.(list)[0].(string), notice.(list)[1:])
		}
		yield(runUntilBlocked())
	}
}

// runUntilBlocked returns the time of the next timer, if there is one, and the connections that are being read.
func runUntilBlocked() (any, list) {
	for {
		hooks.SetClocks(hooks.Booted+now, epoch+now)
		// As in Python, an answer that arrives at the instant of its timeout is in time.
		readings, hooks.TimersWait = 0, true
		hooks.AwaitIdle()
		hooks.TimersWait = false
		timer := hooks.AwaitIdle()
		for releaseHeld() {
			timer = hooks.AwaitIdle()
		}
		reportOverlaps()
		reportOpenBodies()
		until, reading := max(timer-hooks.Booted, now), beingRead()
		if timer == math.MaxInt64 {
			return nil, reading
		}
		if !undisturbed || len(reading) > 0 || until > hooks.Horizon {
			return until, reading
		}
		now = until
		report("Slept", now)
	}
}

func obey(kind string, fields list) {
	switch kind {
	case "Begin":
		isScript, epoch, hooks.Direct = fields[1].(bool), int64(fields[2].(int)), fields[4].(bool)
		hooks.TransportRepeats = isScript // Nothing counts a script's attempts.
	case "Invoke":
		if identity := fields[2].(list); hooks.Pid == 0 {
			hooks.Pid = identity[0].(int)
			hooks.Reseed(sha256.Sum256([]byte(identity[1].(string))))
			close(identified)
		}
		expectPreemption(fields[6])
		invoke(fields[0].(int), fields[3].(string), fields[4].(string), unpackArguments(fields[5].(list)))
	case "Connected", "Data", "Ended":
		socketAt(fields[0].(int)).deliver(kind, fields[1])
	case "Cancel":
		cancelCalls()
	case "Jump":
		epoch += int64(fields[0].(int))
	case "Where":
		report("Waiting", waitingLine())
	}
}

func readClock() {
	if readings++; readings > freeReadings {
		time.Sleep(readingTime)
		readings = freeReadings
	}
}
