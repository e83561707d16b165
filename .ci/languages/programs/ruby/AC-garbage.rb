kept = []
1000.times { |i| kept[i % 80] = [i] * (1 << 17) }
puts 42
