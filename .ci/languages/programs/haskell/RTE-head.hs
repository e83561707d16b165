main = print (head [] :: Int)
