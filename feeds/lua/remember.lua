-- Notes the posts that a viewer was served, and keeps a ranked order if given one.
-- KEYS: the seen posts, the sessions.
-- ARGV: the ids, the pages to keep, their lifetime; the sessions to keep, their lifetime, and
-- optionally a new session's name and order.
redis.call('LPUSH', KEYS[1], ARGV[1])
redis.call('LTRIM', KEYS[1], '0', ARGV[2] - 1)
redis.call('EXPIRE', KEYS[1], ARGV[3])
if ARGV[6] then
  local names = redis.call('HKEYS', KEYS[2])
  table.sort(names)  -- They are times, in digits.
  for n = 1, #names - ARGV[4] + 1 do redis.call('HDEL', KEYS[2], names[n]) end
  redis.call('HSET', KEYS[2], ARGV[6], ARGV[7])
end
redis.call('EXPIRE', KEYS[2], ARGV[5])
