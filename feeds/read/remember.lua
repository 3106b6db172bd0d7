-- Records the posts that a viewer has seen and the session in use, and saves a new session's order.
-- KEYS: the seen posts, the orders by session, the sessions (most recently used first).
local seen, orders, sessions = unpack(KEYS)
local ids, bytes_kept, seen_seconds, session, order, sessions_kept, session_seconds = unpack(ARGV)

if ids ~= '' then
  -- Trimming copies the whole value, so trim only when it is one eighth over the limit.
  if redis.call('APPEND', seen, ids) > bytes_kept * 9 / 8 then
    redis.call('SET', seen, redis.call('GETRANGE', seen, '-' .. bytes_kept, '-1'))
  end
  redis.call('EXPIRE', seen, seen_seconds)
end
if session == '0' then return end

if order ~= '' then redis.call('HSET', orders, session, order) end
redis.call('LREM', sessions, '1', session)
if redis.call('LPUSH', sessions, session) > tonumber(sessions_kept) then
  redis.call('HDEL', orders, redis.call('RPOP', sessions))
end
redis.call('EXPIRE', orders, session_seconds)
redis.call('EXPIRE', sessions, session_seconds)
