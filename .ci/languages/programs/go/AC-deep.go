package main

import "fmt"

func down(n int) int {
	if n == 0 { return 0 }
	return down(n-1) + 1
}

func main() { fmt.Println(down(1000000) - 999958) }
