// These stand just above the system calls, so a learner's Dialer, its timeouts and its errors are the real ones.

package net

import (
	"context"
	"internal/hooks"
	"internal/poll"
	"os"
	"syscall"
)

func simulatedLookupIP(ctx context.Context, host string) ([]IPAddr, error) {
	address, answer := hooks.LookUp(ctx.Done(), host)
	switch {
	case answer == hooks.NameFound:
		return []IPAddr{{IP: ParseIP(address)}}, nil
	case ctx.Err() != nil:
		return nil, newDNSError(mapErr(ctx.Err()), host, "")
	case answer == hooks.TryAgain:
		return nil, newDNSError(errServerTemporarilyMisbehaving, host, "")
	}
	return nil, newDNSError(errNoSuchHost, host, "")
}

func simulatedLookupHost(ctx context.Context, host string) ([]string, error) {
	found, err := simulatedLookupIP(ctx, host)
	if err != nil {
		return nil, err
	}
	return []string{found[0].String()}, nil
}

// simulatedDial gives a connection its descriptor as its local port.
func simulatedDial(ctx context.Context, network string, remote *TCPAddr) (*TCPConn, error) {
	descriptor, err := hooks.Dial(ctx.Done(), remote.IP.String())
	if err == syscall.ECANCELED {
		return nil, mapErr(ctx.Err())
	} else if err != nil {
		return nil, os.NewSyscallError("connect", err)
	}
	local := &TCPAddr{IP: IPv4(192, 0, 2, 2), Port: descriptor}
	return &TCPConn{conn{&netFD{pfd: poll.FD{Sysfd: descriptor}, net: network, laddr: local, raddr: remote}}}, nil
}
