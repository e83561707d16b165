package main

import ("contest/tools"; "fmt")

func main() { fmt.Println(tools.Twice(21)) }
