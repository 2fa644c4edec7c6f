package simulator

import (
	"fmt"
	"internal/hooks"
)

// Writes that follow one another share an action, up to this length.
const joinedBytes = 4096

var (
	room, echoRoom = hooks.OutputCharacters, hooks.EchoCharacters
	writesByLine   = map[any]int{}
)

// write reports what goes to standard output or error.
func write(data []byte) {
	text := []rune(string(data[:min(len(data), 4*(room+1))]))
	if kept := string(text[:min(len(text), room)]); kept != "" {
		if last := lastOutput(); last != nil && len(last[1].(string)) < joinedBytes {
			last[1] = last[1].(string) + kept
		} else {
			report("Output", kept)
		}
	}
	if room -= len(text); room < 0 {
		breach("output")
	}
	echo(text)
}

func lastOutput() list {
	if len(actions) > 0 && actions[len(actions)-1].(list)[0] == "Output" {
		return actions[len(actions)-1].(list)
	}
	return nil
}

// echo sends the first writes of each line at once, since an endless loop never ends its turn.
func echo(text []rune) {
	if echoRoom == 0 || len(text) == 0 {
		return
	}
	line := learnerLine()
	if writesByLine[line]++; writesByLine[line] > hooks.EchoesPerLine+1 {
		return
	} else if writesByLine[line] > hooks.EchoesPerLine {
		text = []rune("…\n")
	}
	text = text[:min(len(text), echoRoom)]
	echoRoom -= len(text)
	send(frame("Echo", now, string(text)))
	receive()
}

// Print and Println stand in for the built-in functions, which write past the simulator.
func Print(values ...any) {
	for _, value := range values {
		fmt.Print(value)
	}
}

func Println(values ...any) { fmt.Println(values...) }
