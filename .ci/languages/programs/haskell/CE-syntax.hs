main = print (
