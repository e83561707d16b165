puts Array.new(600) { |i| [i] * (1 << 17) }.size
