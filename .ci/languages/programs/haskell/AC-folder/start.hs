import Twice
main = print (twice 21)
