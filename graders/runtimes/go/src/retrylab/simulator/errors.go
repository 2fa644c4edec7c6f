package simulator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"unicode"
)

const longestChain, mostCauses = 50, 8

var librarySentinels = map[string]error{
	"context.Canceled":         context.Canceled,
	"context.DeadlineExceeded": context.DeadlineExceeded,
	"io.EOF":                   io.EOF,
	"io.ErrUnexpectedEOF":      io.ErrUnexpectedEOF,
	"os.ErrDeadlineExceeded":   os.ErrDeadlineExceeded,
	"syscall.ECONNREFUSED":     syscall.ECONNREFUSED,
	"syscall.ECONNRESET":       syscall.ECONNRESET,
}

// chainOf lists an error and all that it wraps, in the order in which errors.As looks. It is false if that has no end.
func chainOf(err error) (chain []error, ends bool) {
	for waiting := []error{err}; len(waiting) > 0; {
		next := waiting[0]
		if waiting = waiting[1:]; next == nil {
			continue
		}
		chain = append(chain, next)
		if value := reflect.ValueOf(next); len(chain) > longestChain || value.Kind() == reflect.Pointer && value.IsNil() {
			return chain, false
		}
		switch wrapper := next.(type) {
		case interface{ Unwrap() error }:
			waiting = slices.Insert(waiting, 0, wrapper.Unwrap())
		case interface{ Unwrap() []error }:
			waiting = slices.Insert(waiting, 0, wrapper.Unwrap()...)
		}
	}
	return chain, true
}

func ownSentinels() map[string]error {
	found := map[string]error{}
	for name, read := range program.Sentinels {
		if sentinel, isError := read.(func() any)().(error); isError {
			found[name] = sentinel
		}
	}
	return found
}

// matches is errors.Is, for a chain that errors.Is might never get through.
func matches(err, sentinel error) bool {
	chain, ends := chainOf(err)
	if ends {
		return errors.Is(err, sentinel)
	}
	return slices.ContainsFunc(chain, func(link error) bool { return isSame(link, sentinel) })
}

func isSame(a, b error) bool { return reflect.ValueOf(a).Comparable() && a == b }

// describe packs an error and its causes. Text that is wrapped around the learner's own error type is no cause, and
// neither is a sentinel of theirs.
func describe(err error) (described, causes list) {
	chain, _ := chainOf(err)
	if own := slices.IndexFunc(chain, func(link error) bool { return isOwn(reflect.TypeOf(link)) }); own > 0 {
		chain = chain[own:]
	}
	sentinels := slices.Collect(maps.Values(ownSentinels()))
	for _, link := range chain[1:] {
		isSentinel := slices.ContainsFunc(sentinels, func(sentinel error) bool { return isSame(link, sentinel) })
		if !isSentinel && len(causes) < mostCauses {
			causes = append(causes, snapshot(link))
		}
	}
	return snapshot(err), causes
}

// snapshot gives an error every name that errors.Is or errors.As would find in it. The learner's own come first.
func snapshot(err error) list {
	var own, others, fields list
	chain, _ := chainOf(err)
	packer := newPacker()
	for _, link := range chain {
		if name := typeName(reflect.TypeOf(link)); isOwn(reflect.TypeOf(link)) {
			own = append(own, name)
			fields = append(packer.fields(reflect.Indirect(reflect.ValueOf(link)), 0), fields...) // The outermost wins.
		} else if unicode.IsUpper(rune(name[strings.IndexByte(name, '.')+1])) {
			others = append(others, name)
		}
	}
	sentinels := ownSentinels()
	for _, name := range slices.Sorted(maps.Keys(sentinels)) {
		if matches(err, sentinels[name]) {
			own = append(own, name, strings.TrimPrefix(name, "Err"))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(librarySentinels)) {
		if matches(err, librarySentinels[name]) {
			others = append(others, name)
		}
	}
	return instance(slices.Concat(own, list{"error"}, others, list{"Exception"}), fmt.Sprint(err), fields)
}

// panicked ends the program, as a panic on any goroutine does.
func panicked(value any) {
	frames := learnerFrames(ownStack(), mostFrames)
	report("Panicked", currentCall(), instance(list{"panic"}, fmt.Sprint(value), nil), list{}, frames)
	leave()
}
