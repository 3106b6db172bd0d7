-- Appends entries to each list that exists. feeds/store/lists.py describes the layout.
-- KEYS: the lists.  ARGV: the number of chunks in a list, and of entries in a chunk. Then the
-- joined entries for each list, or once for all of them.
local call, chunk_size = redis.call, tonumber(ARGV[2])
local packed_length = 2 + tonumber(ARGV[1])
local full_length = packed_length + chunk_size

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

-- Packs single entries into a new chunk and drops the oldest chunk. The other chunks are not
-- read, because Lua's handling of long strings would cost more than the rest of the script.
local function pack_chunk(key)
  local header, floor, oldest = unpack(call('LRANGE', key, '0', '2'))
  if header:byte() == 66 then return end  -- 'B': still being built
  local singles = call('LRANGE', key, packed_length, '-1')
  local packed = #singles - #singles % chunk_size
  call('LTRIM', key, '3', packed_length)
  call('LSET', key, '-1', table.concat(singles, '', 1, packed))
  if packed < #singles then call('RPUSH', key, unpack(singles, packed + 1)) end
  call('LPUSH', key, highest_id(floor, oldest), header)
end

-- A list takes at most a chunk of entries in one command, so that no chunk gets too large.
local function split(joined)
  local groups = {}
  for first = 1, #joined, 12 * chunk_size do
    local group = {}
    for n = 1, math.min(chunk_size, (#joined - first + 1) / 12) do
      group[n] = joined:sub(first + 12 * n - 12, first + 12 * n - 1)
    end
    groups[#groups + 1] = group
  end
  return groups
end

local KEYS, ARGV, unpack = KEYS, ARGV, unpack  -- Locals are faster.
local shared = #ARGV == 3 and split(ARGV[3])
for i = 1, #KEYS do
  local key, groups = KEYS[i], shared or split(ARGV[2 + i])
  for g = 1, #groups do
    if call('RPUSHX', key, unpack(groups[g])) >= full_length then pack_chunk(key) end
  end
end
