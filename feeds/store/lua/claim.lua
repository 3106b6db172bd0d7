-- Resets lists to "being built", so that they receive deliveries from now on. It claims all of the
-- lists or none, and returns whether it claimed them.
-- KEYS: the lists.  ARGV: the claim's token, and its lifetime in seconds.
for _, key in ipairs(KEYS) do
  local header = redis.call('LINDEX', key, '0')
  -- 'B': it is being built.
  if header and header:byte() == 66 and header ~= ARGV[1] then return 0 end
end
for _, key in ipairs(KEYS) do
  -- Adding before trimming lets a server that is out of memory refuse the whole script.
  redis.call('LPUSH', key, ARGV[1])
  redis.call('LTRIM', key, '0', '0')
  redis.call('EXPIRE', key, ARGV[2])
end
return 1
