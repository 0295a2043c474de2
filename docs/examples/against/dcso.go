// A plugin for DCSO's Bloom filter in Go, whose files Python's flor also reads and writes.
//
//	GOPATH=/usr/share/gocode GO111MODULE=off go build -buildmode=c-shared -o dcso.so dcso.go
package main

import "C"

import (
	"bytes"
	"runtime/cgo"
	"unsafe"

	"github.com/DCSO/bloom"
)

func filter(handle uintptr) *bloom.BloomFilter {
	return cgo.Handle(handle).Value().(*bloom.BloomFilter)
}

//export wilt_create
func wilt_create(capacity uint64, rate float64, seed *byte) uintptr {
	made := bloom.Initialize(capacity, rate)
	return uintptr(cgo.NewHandle(&made))
}

//export wilt_destroy
func wilt_destroy(handle uintptr) { cgo.Handle(handle).Delete() }

//export wilt_insert
func wilt_insert(handle uintptr, key *byte, size uintptr) C.int {
	filter(handle).Add(unsafe.Slice(key, size))
	return 0
}

//export wilt_contains
func wilt_contains(handle uintptr, key *byte, size uintptr) C.int {
	if filter(handle).Check(unsafe.Slice(key, size)) {
		return 1
	}
	return 0
}

//export wilt_save
func wilt_save(handle uintptr, out *byte, room uintptr) uintptr {
	var saved bytes.Buffer
	if filter(handle).Write(&saved) == nil && uintptr(saved.Len()) <= room {
		copy(unsafe.Slice(out, room), saved.Bytes())
	}
	return uintptr(saved.Len())
}

//export wilt_load
func wilt_load(saved *byte, size uintptr, seed *byte) uintptr {
	var loaded bloom.BloomFilter
	if loaded.Read(bytes.NewReader(unsafe.Slice(saved, size))) != nil {
		return 0
	}
	return uintptr(cgo.NewHandle(&loaded))
}

func main() {}
