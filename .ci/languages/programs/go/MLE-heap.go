package main

import "bytes"

var kept [600][]byte

func main() {
	for i := range kept { kept[i] = bytes.Repeat([]byte{1}, 1<<20) }
}
