require_relative "double"
puts twice(21)
