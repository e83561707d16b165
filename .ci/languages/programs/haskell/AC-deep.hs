down :: Int -> Int
down 0 = 0
down n = down (n - 1) + 1
main = print (down 5000000 - 4999958)
