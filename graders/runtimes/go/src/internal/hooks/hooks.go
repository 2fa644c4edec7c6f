// Package hooks joins the standard library to the simulator, which it cannot import. Learners cannot import this.
package hooks

import "unsafe"

// FirstSocket is far from any real file descriptor.
const FirstSocket = 10_000

// A Socket has the judge at its other end.
type Socket interface {
	Read([]byte) (int, error)
	Write([]byte) (int, error)
	Close() error
	// SetDeadline takes the nanoseconds that are left.
	SetDeadline(left int64, forReading, forWriting bool)
}

// The runtime sets these.
var (
	// AwaitIdle returns once every other goroutine waits, with the monotonic time of the next timer.
	AwaitIdle func() (timer int64)
	SetClocks func(monotonic, wall int64)
	Reseed    func([32]byte)
	StackSize func() uintptr
	// A goroutine inherits its label from the one that starts it.
	Label    func() unsafe.Pointer
	SetLabel func(unsafe.Pointer)
)

// OpenBodies counts the responses that net/http has handed out, and whose bodies nobody has closed.
var OpenBodies int

// The simulator sets these.
var (
	Pid              int
	Direct           bool // Every lookup and handshake succeeds at once, so none is played.
	TransportRepeats bool
	TimersWait       bool   // No timer fires, though it is due.
	OutOfMemory      []byte // The message is made while there is memory to make it.

	ReadClock     = func() {}
	Exit          = func() {}
	Print         func([]byte)
	Panic         func(value any)
	Entropy       func([]byte)
	LookUp        func(done <-chan struct{}, host string) (address, answer string)
	Dial          func(done <-chan struct{}, address string) (descriptor int, err error)
	SocketAt      func(descriptor int) Socket
	BeginRequest  func() (end func())
	UseConnection func(localAddress any)
)
