-- Returns the server's replication id, the one that it had when last marked, and that mark.
-- Given a replication id and a mark, it first stores them, unless the id has changed meanwhile.
-- KEYS: the mark.  ARGV: nothing, or the replication id and the mark.
local history = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)')
-- Fails on a server that takes no writes, before the caller does work that it could not record.
redis.call('HSETNX', KEYS[1], 'mark', '0')
if ARGV[1] == history then
  redis.call('HSET', KEYS[1], 'history', history, 'mark', ARGV[2])
end
local stored = redis.call('HMGET', KEYS[1], 'history', 'mark')
return {history, stored[1], stored[2]}
