module contest

go 1.18
