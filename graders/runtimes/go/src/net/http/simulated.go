package http

import "internal/hooks"

// simulatedShowsFault stops the Transport from repeating a request that failed on a reused connection. The server
// would take the repeat for an attempt, though the learner's code neither made it nor can count it.
func simulatedShowsFault(err error) bool {
	_, wasSent := err.(transportReadFromServerError)
	return wasSent && !hooks.TransportRepeats
}
