package poll

import (
	"internal/hooks"
	"time"
)

func simulatedDeadline(fd *FD, deadline time.Time, mode int) error {
	left := int64(1<<63 - 1)
	if !deadline.IsZero() {
		left = int64(time.Until(deadline))
	}
	hooks.SocketAt(fd.Sysfd).SetDeadline(left, mode != 'w', mode != 'r')
	return nil
}
