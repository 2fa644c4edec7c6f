package simulator

import (
	"encoding/binary"
	"internal/hooks"
	"slices"
	"syscall"
)

// The messages are those of graders/wire/messages.py.
const headerBytes = 4

// A loop of sleeps must still reach the judge, which counts them.
const mostUnseenActions = 100

var (
	actions                list
	accepting, undisturbed bool // The last turn's promises.
	received               = make([]byte, 0, 1<<14)
)

// report keeps an action for the end of the turn.
func report(action ...any) {
	actions = append(actions, action)
	kind := action[0].(string)
	quiet := []string{"Close", "OpenBodies", "Output", "Loaded", "Slept", "Preempted", "Connect"}
	keepsPromises := slices.Contains(quiet, kind)
	if !keepsPromises || len(actions) > mostUnseenActions {
		accepting, undisturbed = false, false
	}
	if len(actions) >= hooks.MessageActions {
		breach("actions")
	}
}

func frame(message ...any) []byte {
	data := encode(make([]byte, headerBytes, 512), message)
	binary.BigEndian.PutUint32(data, uint32(len(data)-headerBytes))
	return data
}

// yield hands over the actions, and says what the program waits for.
func yield(until any, reading list) {
	message := frame("Yield", actions, until, reading, 0)
	if len(message) > hooks.MessageBytes {
		breach("result")
	}
	actions = nil
	send(message)
}

// leave hands over the actions and ends the program.
func leave() {
	yield(nil, nil)
	syscall.Exit(0)
}

// breach leaves out every action that could end the run before the judge saw the breach.
func breach(limit string) {
	actions = slices.DeleteFunc(actions, func(action any) bool {
		return !slices.Contains(list{"Loaded", "Output", "Slept"}, action.(list)[0])
	})
	actions = append(actions[:min(len(actions), hooks.MessageActions-1)], list{"Breach", limit, learnerLine()})
	leave()
}

func send(data []byte) {
	for len(data) > 0 {
		size, err := syscall.Write(hooks.Channel, data)
		if err != nil {
			syscall.Exit(0)
		}
		data = data[size:]
	}
}

// receive reads one message, which stays valid until the next. The judge hanging up ends the program.
func receive() any {
	received = received[:0]
	for len(received) < headerBytes || len(received) < headerBytes+int(binary.BigEndian.Uint32(received)) {
		received = slices.Grow(received, 1)
		size, _ := syscall.Read(hooks.Channel, received[len(received):cap(received)])
		if size <= 0 {
			syscall.Exit(0)
		}
		received = received[:len(received)+size]
	}
	message := decoder(received[headerBytes:])
	return message.next()
}
