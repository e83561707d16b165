-- Räksmörgås
import qualified Data.Map as Map
main = readLn >>= \n -> print (2 * n + Map.size (Map.fromList (zip "åäö" [1 ..])) - 3)
