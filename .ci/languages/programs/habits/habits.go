//go:build ONLINE_JUDGE

package main

import ("fmt"; "os"; "strings")

type small struct { next *small; values [7]int }

var blocks [4][]int
var chunks [4]*small

func block(mib int) []int {
	all := make([]int, mib<<17)
	for i := range all { all[i] = 1 }
	return all
}
func chunk() (list *small) {
	for i := 0; i < 16384; i++ { list = &small{next: list} }
	return
}
func down(n int) int {
	if n == 0 { return 0 }
	return down(n-1) + 1
}
var held []int
var kept []*small

func main() {
	var depth, array, objects, garbage, lines int
	fmt.Scan(&depth, &array, &objects, &garbage, &lines)
	reached := down(depth)
	held = block(array)
	for i := 0; i < objects; i++ { kept = append(kept, chunk()) }
	for i := 0; i < garbage/8; i++ {
		for j := 0; j < 7; j++ { blocks[j%4] = block(1) }
		chunks[i%4] = chunk()
	}
	for i := 0; i < lines; i++ { fmt.Println(strings.Repeat("0", 499)) }
	fmt.Println(reached + len(held)>>17 + len(kept))
	os.Exit(0)
}
