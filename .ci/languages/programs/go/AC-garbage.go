package main

import ("bytes"; "fmt")

var kept [150][]byte

func main() {
	for i := 0; i < 1000; i++ { kept[i%150] = bytes.Repeat([]byte{1}, 1<<20) }
	fmt.Println(42)
}
