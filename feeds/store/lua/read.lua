-- Returns the delivery watermark and the last pulled post, then each list's elements.
-- KEYS: the watermark, then the lists.  ARGV: a list's lifetime, and the TTL below which to renew.
local reply = {redis.call('HMGET', KEYS[1], 'watermark', 'pulled')}
for i = 2, #KEYS do
  local elements = redis.call('LRANGE', KEYS[i], '0', '-1')
  local is_ready = elements[1] and elements[1]:byte() == 76  -- 'L'
  -- Renewing on every read would make each read a write that Redis must replicate.
  if is_ready and redis.call('TTL', KEYS[i]) < tonumber(ARGV[2]) then
    redis.call('EXPIRE', KEYS[i], ARGV[1])
  end
  reply[i] = is_ready and elements or {}
end
return reply
