module Solution where
main :: IO ()
main = print 42
