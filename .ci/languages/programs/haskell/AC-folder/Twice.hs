module Twice where
twice :: Int -> Int
twice = (* 2)
