puts 1 / 0
