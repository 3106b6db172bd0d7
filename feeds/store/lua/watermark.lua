-- Counts one check of the delivery watermark, and stores a new watermark if given one. Returns the
-- server's replication id, the id stored with the watermark, the watermark, and the check count.
-- KEYS: the watermark.
-- ARGV: nothing, or the replication id and the count from the last check, and a new watermark.
local info = redis.pcall('INFO', 'replication')
-- The id is empty on a server that refuses INFO.
local replication_id = type(info) == 'string' and info:match('master_replid:(%x+)') or ''
-- This fails on a server that refuses writes, before the caller does work that it could not record.
local checks = redis.call('HINCRBY', KEYS[1], 'checks', '1')
if ARGV[1] == replication_id and checks > tonumber(ARGV[2]) then
  redis.call('HSET', KEYS[1], 'replication_id', replication_id, 'watermark', ARGV[3])
end
local stored = redis.call('HMGET', KEYS[1], 'replication_id', 'watermark')
return {replication_id, stored[1], stored[2] or '0', checks}
