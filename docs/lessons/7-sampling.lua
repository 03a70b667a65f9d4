-- Predict: on average, one byte in every 4 KiB is sampled, and with it its object. There are 2,000
-- objects of 64 bytes and one of 64 KiB. How many objects does each sample stand for?
settings "sample.interval=4k"
profiler "sampled"
local Small, Big = class("Small", { size = 64 }), class("Big", { size = "64k" })

local big, small = keep(Big "big"), nil
for _ = 1, 2000 do
  local object = keep(Small())
  small = small or believes("sampled", object)
end
collect(0)

expect(math.floor(small.weight), 64) -- its chance was about 64 / 4096
expect(believes("sampled", big).weight < 1.001) -- it could hardly be missed

local guess, truth = believes "sampled", 2000 * 64 + 64 * 1024
print(("%d samples give %.0f bytes (%.0f to %.0f); the truth is %d")
  :format(guess.tracked, guess.bytes, guess.low, guess.high, truth))
expect(guess.low < truth and truth < guess.high)
