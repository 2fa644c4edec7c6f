package simulator

import (
	"bytes"
	"hash/crc32"
	"internal/hooks"
	"io"
	"math"
	"net"
	"os"
	"strings"
	"syscall"
	"time"
)

type socket struct {
	descriptor                  int
	user                        *place // The request that has the connection now.
	inbox                       []byte
	connecting, ended, closed   bool
	problem                     error
	readDeadline, writeDeadline int64
	readers                     int
	changed                     chan struct{}
}

var (
	sockets  []*socket
	hosts    = map[string]string{} // By address.
	uploaded int
)

func newSocket() *socket {
	opened := &socket{descriptor: hooks.FirstSocket + len(sockets), changed: make(chan struct{})}
	opened.readDeadline, opened.writeDeadline = math.MaxInt64, math.MaxInt64
	sockets = append(sockets, opened)
	return opened
}

func socketAt(descriptor int) *socket { return sockets[descriptor-hooks.FirstSocket] }

func beingRead() (reading list) {
	for _, each := range sockets {
		if each.readers > 0 {
			reading = append(reading, each.descriptor)
		}
	}
	return reading
}

// lookUp gives each name an address of its own, in a range that is kept for tests of networks.
func lookUp(done <-chan struct{}, host string) (address, answer string) {
	host, answer = strings.TrimSuffix(strings.ToLower(host), "."), hooks.NameFound
	if len(host) > hooks.HostCharacters {
		return "", ""
	}
	if !hooks.Direct {
		line, from := newSocket(), here()
		defer line.Close()
		report("LookUp", line.descriptor, from.call, from.line, host)
		for len(line.inbox) == 0 && line.await(done, nil) {
		}
		answer = string(line.inbox)
	}
	for number := crc32.ChecksumIEEE([]byte(host)); hosts[address] != host; number++ {
		if address = net.IPv4(198, byte(18+number>>16&1), byte(number>>8), byte(number)).String(); hosts[address] == "" {
			hosts[address] = host
		}
	}
	return address, answer
}

func dial(done <-chan struct{}, address string) (int, error) {
	opened, from, host := newSocket(), here(), address
	if name, isKnown := hosts[address]; isKnown {
		host = name
	}
	opened.connecting = !accepting
	report("Connect", opened.descriptor, from.call, from.line, accepting, host)
	for opened.connecting && opened.problem == nil {
		if !opened.await(done, nil) {
			opened.problem = syscall.ECANCELED
		}
	}
	if opened.problem != nil {
		opened.Close()
	}
	return opened.descriptor, opened.problem
}

func useConnection(localAddress any) {
	if address, isTCP := localAddress.(*net.TCPAddr); isTCP && address.Port >= hooks.FirstSocket {
		socketAt(address.Port).user = (*place)(hooks.Label())
	}
}

var reportedBodies int

func reportOpenBodies() {
	if reportedBodies != hooks.OpenBodies {
		reportedBodies = hooks.OpenBodies
		report("OpenBodies", reportedBodies)
	}
}

func (s *socket) deliver(kind string, content any) {
	switch kind {
	case "Data":
		s.inbox = append(s.inbox, content.([]byte)...)
	case "Ended":
		if s.ended = true; content.(bool) {
			s.problem = syscall.ECONNRESET
		}
	case "Connected":
		if s.connecting = false; content.(bool) {
			s.problem = syscall.ECONNREFUSED
		}
	}
	s.wake()
}

func (s *socket) wake() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// await listens to the judge until something changes. It returns false if the caller has given up.
func (s *socket) await(done <-chan struct{}, timeout <-chan time.Time) bool {
	s.readers++
	defer func() { s.readers-- }()
	select {
	case <-done:
		return false
	case <-timeout:
	case <-s.changed:
	}
	return true
}

func (s *socket) Read(buffer []byte) (int, error) {
	for {
		switch {
		case s.closed:
			return 0, net.ErrClosed
		case now > s.readDeadline || now == s.readDeadline && len(s.inbox) == 0:
			return 0, os.ErrDeadlineExceeded
		case len(s.inbox) > 0 || len(buffer) == 0:
			size := copy(buffer, s.inbox)
			s.inbox = s.inbox[size:]
			return size, nil
		case s.problem != nil:
			return 0, s.problem
		case s.ended:
			return 0, io.EOF
		case s.readDeadline == math.MaxInt64:
			s.await(nil, nil)
		default:
			s.await(nil, time.After(time.Duration(s.readDeadline-now)))
		}
	}
}

func (s *socket) Write(data []byte) (int, error) {
	if s.closed {
		return 0, net.ErrClosed
	} else if now >= s.writeDeadline {
		return 0, os.ErrDeadlineExceeded
	}
	if uploaded += len(data); uploaded > hooks.UploadBytes {
		breach("upload")
	}
	from := s.user
	if from == nil {
		from = here()
	}
	report("Send", s.descriptor, bytes.Clone(data), from.call, from.line)
	return len(data), nil
}

func (s *socket) Close() error {
	if s.closed {
		return net.ErrClosed
	}
	s.closed = true
	report("Close", s.descriptor)
	s.wake()
	return nil
}

func (s *socket) SetDeadline(left int64, forReading, forWriting bool) {
	deadline := now + min(left, math.MaxInt64-now)
	if forReading {
		s.readDeadline = deadline
	}
	if forWriting {
		s.writeDeadline = deadline
	}
	s.wake()
}
