package simulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"internal/hooks"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
)

const longestText = 2000

// A packer turns one result into the form of graders/wire/values.py, within the limits on a result.
type packer struct {
	values, size int
	opened       map[uintptr]bool // The structs that contain the value which is being packed.
}

func newPacker() *packer { return &packer{opened: map[uintptr]bool{}} }

func packResults(results []Value) any {
	packed, packer := list{"tuple"}, newPacker()
	for _, result := range results {
		packed = append(packed, packer.pack(result, 0))
	}
	switch len(results) {
	case 0:
		return nil
	case 1:
		return packed[1]
	}
	return packed
}

func (p *packer) spend(depth, size int) {
	p.values, p.size = p.values+1, p.size+size
	if p.values > hooks.ResultValues || p.size > hooks.ResultBytes || depth > hooks.ResultDepth {
		breach("result")
	}
}

func (p *packer) pack(value Value, depth int) any {
	p.spend(depth, 0)
	nilable := []reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice}
	if slices.Contains(nilable, value.Kind()) && value.IsNil() {
		return nil
	}
	switch plain := value.Interface().(type) {
	case time.Duration:
		return plain.Seconds()
	case json.Number:
		if whole, err := plain.Int64(); err == nil {
			return whole
		}
		number, _ := plain.Float64()
		return number
	case float64: // In an interface, JSON has only this type for whole numbers too.
		if value.Kind() == reflect.Interface && plain == math.Trunc(plain) && math.Abs(plain) <= 1<<53 {
			return int64(plain)
		}
	}
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return value.Bool()
	case value.CanInt():
		return value.Int()
	case value.CanUint():
		return value.Uint()
	case value.CanFloat():
		return value.Float()
	case kind == reflect.String:
		p.spend(depth, value.Len())
		return value.String()
	case kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8:
		p.spend(depth, value.Len())
		return value.Bytes()
	case kind == reflect.Slice || kind == reflect.Array:
		packed := list{map[reflect.Kind]string{reflect.Slice: "list", reflect.Array: "tuple"}[kind]}
		for index := range value.Len() {
			packed = append(packed, p.pack(value.Index(index), depth+1))
		}
		return packed
	case kind == reflect.Map:
		return p.packMap(value, depth)
	case kind == reflect.Interface:
		return p.pack(value.Elem(), depth)
	case kind == reflect.Pointer && !p.opened[value.Pointer()]:
		p.opened[value.Pointer()] = true
		defer delete(p.opened, value.Pointer())
		return p.pack(value.Elem(), depth+1)
	}
	name := typeName(value.Type())
	return instance(list{name}, name+"{…}", p.fields(value, depth))
}

func (p *packer) packMap(value Value, depth int) list {
	var pairs []list
	for key, item := range value.Seq2() {
		pairs = append(pairs, list{fmt.Sprint(key), p.pack(key, depth+1), p.pack(item, depth+1)})
	}
	slices.SortStableFunc(pairs, func(a, b list) int { return cmp.Compare(a[0].(string), b[0].(string)) })
	packed := list{"dict"}
	for _, pair := range pairs {
		packed = append(packed, pair[1:]...)
	}
	return packed
}

// fields gives the names and values of a struct's exported fields in turn. Only the learner's structs are opened up.
func (p *packer) fields(value Value, depth int) (packed list) {
	if value.Kind() != reflect.Struct || (!isOwn(value.Type()) && value.Type().Name() != "") {
		return nil
	}
	for _, field := range reflect.VisibleFields(value.Type()) {
		if item, err := value.FieldByIndexErr(field.Index); err == nil && !field.Anonymous && item.CanInterface() {
			packed = append(packed, snakeCase(field.Name), p.pack(item, depth+2))
		}
	}
	return packed
}

// snakeCase spells a field as the checks do: StatusCode is status_code, and ID is id.
func snakeCase(name string) string {
	var spelled []rune
	letters := []rune(name)
	for index, letter := range letters {
		beforeLower := index+1 < len(letters) && unicode.IsLower(letters[index+1])
		if index > 0 && unicode.IsUpper(letter) && (beforeLower || !unicode.IsUpper(letters[index-1])) {
			spelled = append(spelled, '_')
		}
		spelled = append(spelled, unicode.ToLower(letter))
	}
	return string(spelled)
}

func instance(types list, text string, fields list) list {
	return list{"object", append(list{"tuple"}, types...), text[:min(len(text), longestText)], append(list{"dict"}, fields...)}
}

func isOwn(kind reflect.Type) bool {
	if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	return kind.PkgPath() == "main"
}

// typeName is bare for the learner's types, and has its package for a library's.
func typeName(kind reflect.Type) string {
	return strings.TrimPrefix(strings.TrimPrefix(kind.String(), "*"), "main.")
}
