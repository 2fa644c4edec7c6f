package simulator

import (
	"encoding/binary"
	"math"
	"unicode/utf8"
)

// A list is a message or a packed value. Its first item names its kind.
type list = []any

// encode appends a value as MessagePack. It uses only the widest form of each type.
func encode(out []byte, value any) []byte {
	sized := func(tag byte, size int) []byte { return binary.BigEndian.AppendUint32(append(out, tag), uint32(size)) }
	wide := func(tag byte, bits uint64) []byte { return binary.BigEndian.AppendUint64(append(out, tag), bits) }
	switch value := value.(type) {
	case bool:
		if value {
			return append(out, 0xc3)
		}
		return append(out, 0xc2)
	case int:
		return wide(0xd3, uint64(value))
	case int64:
		return wide(0xd3, uint64(value))
	case uint64:
		return wide(0xcf, value)
	case float64:
		return wide(0xcb, math.Float64bits(value))
	case string:
		if !utf8.ValidString(value) {
			value = string([]rune(value))
		}
		return append(sized(0xdb, len(value)), value...)
	case []byte:
		return append(sized(0xc6, len(value)), value...)
	case list:
		out = sized(0xdd, len(value))
		for _, item := range value {
			out = encode(out, item)
		}
		return out
	}
	return append(out, 0xc0)
}

// A decoder reads what the judge wrote, which has no maps and no extensions. Every integer becomes an int.
type decoder []byte

func (d *decoder) take(size int) []byte {
	taken := (*d)[:size:size]
	*d = (*d)[size:]
	return taken
}

func (d *decoder) number(size int) (value int) {
	for _, each := range d.take(size) {
		value = value<<8 | int(each)
	}
	return value
}

func (d *decoder) items(count int) list {
	items := make(list, count)
	for index := range items {
		items[index] = d.next()
	}
	return items
}

func (d *decoder) next() any {
	switch tag := d.number(1); {
	case tag < 0x80 || tag >= 0xe0:
		return int(int8(tag))
	case tag&0xf0 == 0x90:
		return d.items(tag & 0x0f)
	case tag&0xe0 == 0xa0:
		return string(d.take(tag & 0x1f))
	case tag == 0xc2 || tag == 0xc3:
		return tag == 0xc3
	case tag >= 0xc4 && tag <= 0xc6:
		return d.take(d.number(1 << (tag - 0xc4)))
	case tag == 0xcb:
		return math.Float64frombits(uint64(d.number(8)))
	case tag >= 0xcc && tag <= 0xcf:
		return d.number(1 << (tag - 0xcc))
	case tag >= 0xd0 && tag <= 0xd3:
		unused := 64 - 8<<(tag-0xd0)
		return d.number(1<<(tag-0xd0)) << unused >> unused
	case tag >= 0xd9 && tag <= 0xdb:
		return string(d.take(d.number(1 << (tag - 0xd9))))
	case tag == 0xdc || tag == 0xdd:
		return d.items(d.number(2 << (tag - 0xdc)))
	}
	return nil
}
