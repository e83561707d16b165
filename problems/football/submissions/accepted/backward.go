// Fills a table of team 1's chances backwards from the final scores.
package main

import "fmt"

func main() {
	var n int
	var halves [2]float64
	fmt.Scan(&n, &halves[0], &halves[1])
	var wins [101][101]float64
	for b := 0; b < n; b++ {
		wins[n][b] = 1
	}
	for a := n - 1; a >= 0; a-- {
		for b := n - 1; b >= 0; b-- {
			higher := a
			if b > a {
				higher = b
			}
			p := halves[higher/5%2]
			wins[a][b] = p*wins[a+1][b] + (1-p)*wins[a][b+1]
		}
	}
	fmt.Printf("%.9f\n", wins[0][0])
}
