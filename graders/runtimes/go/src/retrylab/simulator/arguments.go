package simulator

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"time"
)

// cancelHandle is the checks' CANCEL, which fills no parameter.
type cancelHandle struct{}

func isCancel(argument any) bool {
	_, is := argument.(cancelHandle)
	return is
}

// unpackArguments puts the keyword arguments after the others, in their order.
func unpackArguments(packed list) list {
	arguments, keywords := unpack(packed[1]).(list), packed[2].(list)
	for index := 2; index < len(keywords); index += 2 {
		arguments = append(arguments, unpack(keywords[index]))
	}
	return arguments
}

// unpack reads the form of graders/wire/values.py.
func unpack(packed any) any {
	if data, isBytes := packed.([]byte); isBytes {
		return bytes.Clone(data)
	}
	parts, isTagged := packed.(list)
	if !isTagged {
		return packed
	} else if parts[0] == "handle" {
		return cancelHandle{}
	}
	items := make(list, len(parts)-1)
	for index := range items {
		items[index] = unpack(parts[index+1])
	}
	if parts[0] != "dict" {
		return items
	}
	pairs := map[string]any{}
	for index := 0; index < len(items); index += 2 {
		pairs[fmt.Sprint(items[index])] = items[index+1]
	}
	return pairs
}

func convertAll(ctx context.Context, arguments list, function reflect.Type) (converted []Value, fits bool) {
	parameters := function.NumIn()
	if function.IsVariadic() {
		parameters--
	}
	if parameters > 0 && function.In(0) == reflect.TypeFor[context.Context]() {
		arguments = append(list{ctx}, arguments...)
	}
	if len(arguments) != parameters {
		return nil, false
	}
	for index, argument := range arguments {
		value, fits := convert(argument, function.In(index))
		if !fits {
			return nil, false
		}
		converted = append(converted, value)
	}
	return converted, true
}

// convert takes a number for a Duration as seconds, and otherwise fills a parameter as encoding/json would.
func convert(argument any, parameter reflect.Type) (Value, bool) {
	value, number := reflect.ValueOf(argument), reflect.TypeFor[float64]()
	isText := func(kind reflect.Type) bool {
		return kind.Kind() == reflect.String || kind == reflect.TypeFor[[]byte]()
	}
	switch {
	case argument == nil:
		return reflect.Zero(parameter), true
	case value.Type().AssignableTo(parameter):
		return value, true
	case parameter == reflect.TypeFor[time.Duration]() && value.CanConvert(number):
		return reflect.ValueOf(time.Duration(math.Round(value.Convert(number).Float() * 1e9))), true
	case isText(value.Type()) && isText(parameter):
		return value.Convert(parameter), true
	}
	target := reflect.New(parameter)
	text, err := json.Marshal(argument)
	return target.Elem(), err == nil && json.Unmarshal(text, target.Interface()) == nil
}
