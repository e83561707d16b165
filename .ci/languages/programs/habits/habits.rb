ENV.fetch("ONLINE_JUDGE")
def block(mib) = Array.new(mib << 17, 1)
def chunk = Array.new(21845) { |i| [i, i] }
def down(n) = n == 0 ? 0 : down(n - 1) + 1
depth, array, objects, garbage, lines = gets.split.map(&:to_i)
reached = down(depth)
held, kept, blocks, chunks = block(array), Array.new(objects) { chunk }, [], []
(garbage / 8).times do |i|
  7.times { |j| blocks[j % 4] = block(1) }
  chunks[i % 4] = chunk
end
lines.times { puts "0" * 499 }
puts reached + (held.size >> 17) + kept.size
exit
