-- Counts one check of the mark, after storing a new mark if it is given one. Returns the server's
-- replication id, the one that it had when last marked, that mark, and the count of checks.
-- KEYS: the mark.
-- ARGV: nothing, or the replication id and the count that the last check returned, and a new mark.
local info = redis.pcall('INFO', 'replication')
-- Empty on a server that refuses INFO.
local history = type(info) == 'string' and info:match('master_replid:(%x+)') or ''
-- Fails on a server that takes no writes, before the caller does work that it could not record.
local checks = redis.call('HINCRBY', KEYS[1], 'checks', '1')
if ARGV[1] == history and checks > tonumber(ARGV[2]) then
  redis.call('HSET', KEYS[1], 'history', history, 'watermark', ARGV[3])
end
local stored = redis.call('HMGET', KEYS[1], 'history', 'watermark')
return {history, stored[1], stored[2] or '0', checks}
