-- Sampling and weights
-- On average, one allocated byte in every 4 KiB is sampled, and with it its object. Each sample has
-- a weight, which is the number of objects that it stands for in an estimate of the whole heap.
-- There are 2,000 objects of 64 bytes, and one of 64 KiB.
settings "sample.interval=4k"
profiler "sampled"
local Small, Big = class("Small", { size = 64 }), class("Big", { size = "64k" })

ask("small", "What is the weight of a sample of 64 bytes?", { within = 0.1 })
ask("big", "What is the weight of the sample of 64 KiB?", { within = 0.1 })
ask("exact", "Do the samples, with their weights, add up to the true bytes to within 1%?")
local big, small = keep(Big "big"), nil
for _ = 1, 2000 do
  local object = keep(Small())
  small = small or believes("sampled", object)
end
collect(0)
expect(small ~= nil, "the lesson needs a small sample")

local guess, truth = believes "sampled", 2000 * 64 + 64 * 1024
print(("%d samples give %.0f bytes (%.0f to %.0f); the truth is %d.")
  :format(guess.tracked, guess.bytes, guess.low, guess.high, truth))
answer("small", small.weight)
answer("big", believes("sampled", big).weight)
answer("exact", math.abs(guess.bytes - truth) <= 0.01 * truth)
