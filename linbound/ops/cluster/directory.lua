-- Who is online where. Valkey runs each operation whole, with nothing in between.
--
-- A run is one unbroken connection of one world. Keys, all under `linbound:`:
--   runs            hash: run -> the world's name
--   lease:RUN       its row of the world list; when this expires, the run is over
--   roster:RUN      set of the accounts that it holds
--   players         hash: account -> its record, as JSON
--   homes           hash: account -> its run, so that a delivery reads no records
--   names           hash: a name's key -> account
--   guild:ID        hash: run -> how many members it holds
--   changed:ID      exists for a minute after a change to an account
--   pass:DIGEST     a sealed ticket on its way to a world
-- Lists of accounts are numbers joined by commas. messages.py describes what is published.

local operation, own_run, given = ARGV[1], ARGV[2], cjson.decode(ARGV[3])
local RUNS, PLAYERS = "linbound:runs", "linbound:players"
local HOMES, NAMES = "linbound:homes", "linbound:names"
local CHANGED_SECONDS, REAPED_AT_ONCE, READ_AT_ONCE = 60, 100, 1000

local function key(kind, name)
  return "linbound:" .. kind .. ":" .. name
end

local function is_alive(run)
  return redis.call("EXISTS", key("lease", run)) == 1
end

local function each(accounts)
  return string.gmatch(accounts, "%d+")
end

local function record_of(account)
  local text = redis.call("HGET", PLAYERS, account)
  return text and cjson.decode(text)
end

local function is_reachable(record)
  return record and record.place ~= "offline" and is_alive(record.run)
end

local function post(run, accounts, message)
  redis.call("PUBLISH", key("to", run), accounts .. " " .. message)
end

local function deliver(accounts, message, skipped_run)
  local all, by_run = {}, {}
  for account in each(accounts) do
    table.insert(all, account)
  end
  for first = 1, #all, READ_AT_ONCE do
    local last = math.min(first + READ_AT_ONCE - 1, #all)
    for index, run in ipairs(redis.call("HMGET", HOMES, unpack(all, first, last))) do
      if run and run ~= skipped_run then
        by_run[run] = by_run[run] or {}
        table.insert(by_run[run], all[first + index - 1])
      end
    end
  end
  for run, held in pairs(by_run) do
    post(run, table.concat(held, ","), message)
  end
end

local function announce(record, gone, skipped_run)
  local where = { record.place, record.room, record.world }
  if gone or record.place == "offline" then
    where = { "offline", 0, "" }
  end
  deliver(record.friends, "Moved " .. cjson.encode({ record.id, record.login, where }), skipped_run)
end

local function add_to_indexes(record)
  redis.call("HSET", HOMES, record.id, record.run)
  redis.call("HSET", NAMES, record.key, record.id)
  redis.call("SADD", key("roster", record.run), record.id)
  if record.guild ~= 0 then
    redis.call("HINCRBY", key("guild", record.guild), record.run, 1)
  end
end

local function remove(record)
  redis.call("HDEL", PLAYERS, record.id)
  redis.call("HDEL", HOMES, record.id)
  if tonumber(redis.call("HGET", NAMES, record.key)) == record.id then
    redis.call("HDEL", NAMES, record.key)
  end
  redis.call("SREM", key("roster", record.run), record.id)
  local guild = key("guild", record.guild)
  if record.guild ~= 0 and redis.call("HINCRBY", guild, record.run, -1) <= 0 then
    redis.call("HDEL", guild, record.run)
  end
end

local function replace(old, new)
  new.run = own_run
  local was_here = old and old.run == own_run
  if not (was_here and old.key == new.key and old.guild == new.guild) then
    if old then
      remove(old)
    end
    add_to_indexes(new)
  end
  redis.call("HSET", PLAYERS, new.id, cjson.encode(new))
  if old and not was_here then
    post(old.run, old.id, "Contested []")
  end
  if not was_here or old.place ~= new.place or old.room ~= new.room then
    announce(new, false, own_run)
  end
end

-- Returns whether more of the run's players are left.
local function reap(run)
  local accounts = redis.call("SPOP", key("roster", run), REAPED_AT_ONCE)
  for _, account in ipairs(accounts) do
    local record = record_of(account)
    if record and record.run == run then
      remove(record)
      announce(record, true)
    end
  end
  if #accounts == REAPED_AT_ONCE then
    return true
  end
  redis.call("HDEL", RUNS, run)
  return false
end

local operations = {}

-- A name is free once its holder has stopped listening, so a killed world can restart at once.
function operations.join()
  local runs = redis.call("HGETALL", RUNS)
  for index = 1, #runs, 2 do
    local run = runs[index]
    if runs[index + 1] == given.name and is_alive(run) then
      local is_ours = string.sub(run, 1, #given.daemon) == given.daemon
      if not is_ours and redis.call("PUBSUB", "NUMSUB", key("to", run))[2] > 0 then
        return false
      end
      redis.call("DEL", key("lease", run))
    end
  end
  redis.call("HSET", RUNS, own_run, given.name)
  redis.call("SET", key("lease", own_run), "", "EX", given.seconds)
  return true
end

-- Renews the lease, clears up after runs that are over, and lists the rest.
-- The last list names the worlds that still listen: a killed one stops long before its lease ends.
function operations.beat()
  redis.call("SET", key("lease", own_run), given.row, "EX", given.seconds)
  post(own_run, "", "Pulse []")
  local rows, living, unfinished = {}, {}, false
  for _, run in ipairs(redis.call("HKEYS", RUNS)) do
    local row = redis.call("GET", key("lease", run))
    if not row then
      unfinished = unfinished or reap(run)
    elseif row ~= "" and run ~= own_run then
      table.insert(rows, row)
    end
    if row and redis.call("PUBSUB", "NUMSUB", key("to", run))[2] > 0 then
      table.insert(living, redis.call("HGET", RUNS, run))
    end
  end
  return { unfinished and 1 or 0, rows, living }
end

function operations.leave()
  redis.call("DEL", key("lease", own_run))
  reap(own_run)
  redis.call("PUBLISH", given.channel, " WorldsChanged []")
end

-- A new login wins. Returns its stamp, and whether what it read from the store may be out of date.
function operations.claim()
  local old, time = record_of(given.id), redis.call("TIME")
  given.stamp = math.max(time[1] * 1000 + math.floor(time[2] / 1000), old and old.stamp + 1 or 0)
  replace(old, given)
  return { given.stamp, redis.call("EXISTS", key("changed", given.id)) }
end

-- Updates or restores a login. Returns false if a later one holds the account.
function operations.put()
  local old = record_of(given.id)
  if old and old.run == own_run then
    given.stamp = old.stamp
  elseif old and old.stamp > given.stamp and is_alive(old.run) then
    return false
  end
  replace(old, given)
  return true
end

function operations.release()
  local record = record_of(given.id)
  if record and record.run == own_run then
    remove(record)
    announce(record, true, own_run)
  elseif is_reachable(record) then
    announce(record, false) -- This world has just told its friends that it is offline.
  end
end

-- Says where an account is, to the friends of a login that has been replaced.
function operations.evicted()
  local record = record_of(given.id)
  if is_reachable(record) then
    announce(record, false)
  else
    announce(given, true)
  end
end

function operations.find()
  local account = redis.call("HGET", NAMES, given.key)
  local record = account and record_of(account)
  return is_reachable(record) and record.run ~= own_run and { record.id, record.login }
end

function operations.locate()
  local found = {}
  for account in each(given.accounts) do
    local record = record_of(account)
    if is_reachable(record) and record.run ~= own_run then
      table.insert(found, { record.id, record.place, record.room, record.world })
    end
  end
  return found
end

function operations.tell()
  deliver(given.accounts, given.message, own_run)
end

function operations.change()
  for account in each(given.accounts) do
    redis.call("SET", key("changed", account), "", "EX", CHANGED_SECONDS)
  end
  deliver(given.accounts, given.message, own_run)
end

function operations.tell_guild()
  for _, run in ipairs(redis.call("HKEYS", key("guild", given.guild))) do
    if run ~= own_run then
      post(run, "", given.message)
    end
  end
end

function operations.tell_all()
  redis.call("PUBLISH", given.channel, " " .. given.message)
end

function operations.leave_pass()
  redis.call("SET", key("pass", given.digest), given.sealed, "EX", given.seconds)
end

function operations.take_pass()
  return redis.call("GETDEL", key("pass", given.digest))
end

if operation ~= "join" and not is_alive(own_run) then
  return redis.error_reply("ERR this world's lease has run out")
end
return operations[operation]()
