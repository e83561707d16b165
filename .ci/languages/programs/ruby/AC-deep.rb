def down(n)
  n.zero? ? 0 : down(n - 1) + 1
end
puts down(500_000) - 499_958
