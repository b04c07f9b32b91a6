-- Sorting, substitution, compiling and plain interpretation. Prints each stage's result and time.
-- Given a number of rounds, it prints only the results, which are the same in every run.
local rounds = arg[1] and tonumber(arg[1])
local results, seconds, order = {}, {}, {}

local function timed(name, stage, ...)
  if not seconds[name] then
    results[name], seconds[name], order[#order + 1] = 0, 0, name
  end
  local start = os.clock()
  local result = stage(...)
  seconds[name] = seconds[name] + os.clock() - start
  return result
end

local function note(name, number)
  results[name] = (results[name] * 31 + number) % 1000000007
end

local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end

local function nodes(node)
  return node[1] and 1 + nodes(node[1]) + nodes(node[2]) or 1
end

local function interpret()
  local count = nodes(tree(15))
  local squares = coroutine.wrap(function()
    for i = 1, math.maxinteger do coroutine.yield(i * i) end
  end)
  for i = 1, 50000 do
    count = count + squares() % 7 + (pcall(error, i) and 0 or 1)
  end
  return count
end

math.randomseed(1)
for _ = 1, rounds or 30 do
  local numbers, lines = {}, {}
  for i = 1, 60000 do numbers[i] = math.random(1 << 30) end
  for i = 1, 40000 do
    lines[i] = ("x = (x * %d + #'word%d') %% 9973"):format(numbers[i] % 999, i % 500)
  end
  local text = "local x = 1\n" .. table.concat(lines, "\n") .. "\nreturn x"

  timed("sort", table.sort, numbers, function(a, b) return a > b end)
  note("sort", numbers[1000])
  local changed = timed("gsub", string.gsub, text, "(%a+)(%d+)", "%2_%1")
  note("gsub", #changed)
  local chunk = timed("load", load, changed)
  note("load", chunk())
  note("interpret", timed("interpret", interpret))
end

if rounds then
  for _, name in ipairs(order) do io.write(name, " ", results[name], " ") end
  return
end
for _, name in ipairs(order) do print(("%s %d %.4f s"):format(name, results[name], seconds[name])) end
print(("all - %.4f s"):format(os.clock()))
