{-# LANGUAGE CPP #-}
#ifndef ONLINE_JUDGE
#error ONLINE_JUDGE is not defined
#endif
import Control.Monad
import Data.Array.IO
import qualified Data.ByteString.Char8 as Bytes
import System.Exit
data Small = End | Small !Int !Int !Int !Int !Int !Int !Small
block :: Int -> IO (IOUArray Int Int)
block mib = newArray (1, mib * 131072) 1
chunk :: Int -> IO Small
chunk seed = foldM (\list i -> return $! Small seed i i i i i list) End [1 .. 16384]
down :: Int -> Int
down 0 = 0
down n = down (n - 1) + 1
main = do
  [depth, array, objects, garbage, count] <- map read . words <$> getLine
  reached <- return $! down depth
  held <- block array
  kept <- mapM chunk [1 .. objects]
  blocks <- block 0 >>= newArray (0, 3) :: IO (IOArray Int (IOUArray Int Int))
  chunks <- newArray (0, 3) End :: IO (IOArray Int Small)
  forM_ [1 .. garbage `div` 8] $ \i -> do
    forM_ [0 .. 6] $ \j -> block 1 >>= writeArray blocks (j `mod` 4)
    chunk i >>= writeArray chunks (i `mod` 4)
  replicateM_ count (Bytes.putStrLn (Bytes.replicate 499 '0'))
  mib <- sum <$> mapM (readArray held . (* 131072)) [1 .. array]
  print (reached + mib + length [() | Small {} <- kept])
  exitSuccess
