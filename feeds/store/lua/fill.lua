-- If the claim is still held, puts the rebuilt list in front of the entries delivered meanwhile.
-- KEYS: the list.  ARGV: the claim's token, the list's lifetime, then its elements from last to first.
if redis.call('LINDEX', KEYS[1], '0') ~= ARGV[1] then return end
redis.call('LSET', KEYS[1], '0', ARGV[3])
redis.call('LPUSH', KEYS[1], unpack(ARGV, 4))
redis.call('EXPIRE', KEYS[1], ARGV[2])
