main = readLn >>= \n -> let kept = [1 .. n * 1000000] :: [Int] in print (sum (reverse kept) + length kept)
