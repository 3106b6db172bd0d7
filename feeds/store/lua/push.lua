-- Appends one entry to each list that exists. feeds/store/lists.py describes the layout.
-- KEYS: the lists.  ARGV: the entry, the number of chunks in a list, and of entries in a chunk.
local call, entry = redis.call, ARGV[1]
local packed_length = 2 + tonumber(ARGV[2])
local full_length = packed_length + tonumber(ARGV[3])

-- Ids are compared in halves: a Lua number would round a whole one, and Lua orders strings by
-- the server's locale.
local function highest_id(floor, entries)
  local high, low = struct.unpack('>I4I4', floor)
  for offset = 1, #entries, 12 do
    local h, l = struct.unpack('>I4I4', entries, offset)
    if h > high or (h == high and l > low) then high, low = h, l end
  end
  return struct.pack('>I4I4', high, low)
end

-- Packs the single entries into a new chunk and drops the oldest chunk. The other chunks are not
-- read, because Lua's handling of long strings would cost more than the rest of the script.
local function pack_chunk(key)
  local header, floor, oldest = unpack(call('LRANGE', key, '0', '2'))
  if header:byte() == 66 then return end  -- 'B': still being built
  local chunk = table.concat(call('LRANGE', key, packed_length, '-1'))
  call('LTRIM', key, '3', packed_length)
  call('LSET', key, '-1', chunk)
  call('LPUSH', key, highest_id(floor, oldest), header)
end

for _, key in ipairs(KEYS) do
  if call('RPUSHX', key, entry) >= full_length then pack_chunk(key) end
end
