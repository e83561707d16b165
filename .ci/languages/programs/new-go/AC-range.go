package main

import ("fmt"; "slices")

func main() {
	var all []int
	for i := range 43 { all = append(all, i) }
	fmt.Println(slices.Max(all))
}
