-- Returns the settled mark with the last pulled post, then each list's elements. Keeps lists alive.
-- KEYS: the mark, then the lists.  ARGV: a list's lifetime, and the remainder at which to renew it.
local reply = {redis.call('HMGET', KEYS[1], 'watermark', 'pulled')}
for i = 2, #KEYS do
  local elements = redis.call('LRANGE', KEYS[i], '0', '-1')
  local is_ready = elements[1] and elements[1]:byte() == 82  -- 'R'
  -- Renewing on every read would make each one a write to replicate.
  if is_ready and redis.call('TTL', KEYS[i]) < tonumber(ARGV[2]) then
    redis.call('EXPIRE', KEYS[i], ARGV[1])
  end
  reply[i] = is_ready and elements or {}
end
return reply
