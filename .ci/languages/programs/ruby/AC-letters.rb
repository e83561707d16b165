# Räksmörgås
require "set"
puts File.read("/dev/stdin").to_i * 2 + "åäö".chars.to_set.size - 3
