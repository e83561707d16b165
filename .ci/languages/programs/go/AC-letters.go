// Räksmörgås
package main

import ("fmt"; "os")

func main() {
	var n int
	input, _ := os.Open("/dev/stdin")
	fmt.Fscan(input, &n)
	fmt.Println(2*n + len([]rune("åäö")) - 3)
}
