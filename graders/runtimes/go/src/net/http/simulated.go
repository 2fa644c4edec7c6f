package http

import (
	"context"
	"internal/hooks"
	"time"
)

// simulatedShowsFault stops the Transport from repeating a request that failed on a reused connection. The server
// would take the repeat for an attempt, though the learner's code neither made it nor can count it.
func simulatedShowsFault(err error) bool {
	_, wasSent := err.(transportReadFromServerError)
	return wasSent && !hooks.TransportRepeats
}

// simulatedTimeoutTest makes the Client recognise its own timeout, and say so in its error. Go asks whether the time
// is after the deadline, but a virtual timer fires exactly at it.
func simulatedTimeoutTest(didTimeout *func() bool, ctx context.Context, deadline time.Time) {
	if !deadline.IsZero() && timeBeforeContextDeadline(deadline, ctx) {
		*didTimeout = func() bool { return !time.Now().Before(deadline) }
	}
}

// simulatedBodyOpened counts a body that the caller must close. An empty one has another type, and needs no closing.
func simulatedBodyOpened(resp **Response) {
	if *resp != nil {
		switch (*resp).Body.(type) {
		case *bodyEOFSignal, *gzipReader:
			hooks.OpenBodies++
		}
	}
}
