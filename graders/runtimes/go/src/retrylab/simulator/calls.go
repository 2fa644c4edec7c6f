package simulator

import (
	"context"
	"internal/hooks"
	"maps"
	"reflect"
	"slices"
	"unsafe"
)

// A Program is what the learner's file declares, as the program `instrument` lists it.
type Program struct {
	Functions Functions
	Methods   Methods
	Sentinels Functions
}

type (
	Value     = reflect.Value
	Functions map[string]any
	Methods   map[string]func(Value) Value
)

var (
	program               Program
	loaded                = make(chan struct{})
	built                 Value // What the entry point last returned.
	runContext, cancelRun = context.WithCancel(context.Background())
	running               = map[int]context.CancelFunc{}
	lastReturn            = map[int]list{} // By call: the frame of the last return from a function that can fail.
)

// Serve is the last step of initialising the learner's package. It never returns, so main runs only if it is called.
func Serve(declared Program) {
	program = declared
	close(loaded)
	select {}
}

// Returning comes before each return statement of a function whose last result is an error.
func Returning(line int, function string) {
	lastReturn[currentCall()] = list{list{line, function}}
}

func cancelCalls() {
	cancelRun()
	for _, call := range slices.Sorted(maps.Keys(running)) {
		running[call]()
	}
}

// invoke starts a call. Its context outlives it, so that work which it leaves behind shows.
func invoke(call int, kind, name string, arguments list) {
	ctx, cancel := context.WithCancel(context.Background())
	running[call] = cancel
	if slices.ContainsFunc(arguments, isCancel) {
		ctx, arguments = runContext, slices.DeleteFunc(arguments, isCancel)
	}
	go func() {
		hooks.SetLabel(unsafe.Pointer(&place{call: call}))
		<-loaded
		defer delete(running, call)
		if isScript {
			name = "main"
		}
		if name == "" { // The judge only wants the file loaded.
			report("Loaded", call)
			report("Returned", call, nil)
		} else if function, defined := find(kind, name); !function.IsValid() {
			report("Missing", name, defined)
		} else if converted, fits := convertAll(ctx, arguments, function.Type()); !fits {
			report("Mismatched", name, function.Type().String())
		} else {
			report("Loaded", call)
			conclude(call, kind, function.Call(converted))
		}
		if isScript {
			leave()
		}
	}()
}

// find also gives the names that could have been called.
func find(kind, name string) (found Value, defined list) {
	all := map[string]Value{}
	if kind != "method" {
		for name, function := range program.Functions {
			all[name] = reflect.ValueOf(function)
		}
	} else if built.IsValid() {
		for name, methodOf := range program.Methods {
			all[name] = methodOf(built)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name].IsValid() {
			defined = append(defined, name)
		}
	}
	return all[name], defined
}

func conclude(call int, kind string, results []Value) {
	if last := len(results) - 1; last >= 0 && results[last].Type().Implements(reflect.TypeFor[error]()) {
		if !results[last].IsZero() {
			frames := lastReturn[call] // Describing the error runs more of the learner's code.
			described, causes := describe(results[last].Interface().(error))
			report("Raised", call, described, causes, frames)
			return
		}
		results = results[:last]
	}
	if kind == "entry" && len(results) > 0 {
		built = receiver(results[0])
	}
	report("Returned", call, packResults(results))
}

// receiver makes a value's methods callable, including those that need a pointer.
func receiver(value Value) Value {
	if value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	if !value.IsValid() || value.Kind() == reflect.Pointer {
		return value
	}
	pointer := reflect.New(value.Type())
	pointer.Elem().Set(value)
	return pointer
}
