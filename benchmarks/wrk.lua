-- Sends requests chosen at random from a file, and prints the result as a last line of JSON.
-- Arguments: a seed, and the file, which has a method, a path and an Authorization header on each line.
-- A third argument is a JSON body for every request.
local requests, threads = {}, {}
not_ok = 0 -- Global, so that done() can read it from each thread.

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  math.randomseed(tonumber(args[1]))
  for line in io.lines(args[2]) do
    local method, path, authorization = line:match("(%S+) (%S+) (.+)")
    local headers = {Authorization = authorization, ["Content-Type"] = args[3] and "application/json"}
    table.insert(requests, wrk.format(method, path, headers, args[3]))
  end
end

function request()
  return requests[math.random(#requests)]
end

-- wrk's own count of bad statuses starts at 400.
function response(status)
  if status >= 300 then not_ok = not_ok + 1 end
end

function done(summary, latency)
  local failures = 0
  for _, kind in ipairs({"connect", "read", "write", "timeout"}) do
    failures = failures + summary.errors[kind]
  end
  for _, thread in ipairs(threads) do
    failures = failures + thread:get("not_ok")
  end
  print(('{"requests": %d, "failures": %d, "seconds": %f, "p50_ms": %f, "p99_ms": %f}'):format(
    summary.requests, failures, summary.duration / 1e6,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3))
end
