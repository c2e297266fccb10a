-- uses: recipients
-- Chat accounts, and the messages that show a question in a chat.
--
-- A message is open from when it is sent until it has been edited to say how it ended. Its record has: channel,
-- account, person, question, notes (how many hand-over notes it shows, if it offers a decision), sent (JSON that Lua
-- never opens), and `closing` once the edit has been queued. It holds none of the question's text.
-- If it shows who has said yes to a question that needs several, it also has the `version` that it shows.

local OPEN_MESSAGE_LIFETIME = MAX_TIMEOUT + DAY

local function message_record(id) return key('chat', id, 'message') end

-- Returns the key of a channel's open messages, scored by when each is next looked at.
local function open_messages(channel) return key('chat', channel, 'open') end

-- Returns the id of the destination that an account is linked as, and the entry of its person.
local function link_of(channel, account)
  local id = call('HGET', key('chat', channel, 'accounts'), account)
  local person = id and call('HGET', key('destination', id), 'person')
  local entry = person and entry_by_key(person)
  if entry then return id, entry end
end

local function count_notes(route)
  local count = 0
  for _, move in ipairs(cjson.decode(route or '[]')) do count = count + (move.note and 1 or 0) end
  return count
end

-- Returns why a message no longer stands: `lost` if its reader may no longer see the question, `ended`, or `changed`
-- if the question has a note or an edit that the message lacks. With `counted`, only its count of yeses is out of
-- date, and it stays open. Returns nil while it stands.
local function why_stale(message)
  local status, recipients, route, edit_version, count_version = unpack(
    call('HMGET', key('question', message.question), 'status', 'recipients', 'route', 'editVersion', 'countVersion'))
  if not status then return 'ended' end
  local _, entry = link_of(message.channel, message.account)
  if not (entry and entry.key == message.person and may_answer(message.person, recipients)) then return 'lost' end
  if status ~= 'pending' then return 'ended' end
  if message.notes and tonumber(message.notes) ~= count_notes(route) then return 'changed' end
  if not message.version then return nil end
  if tonumber(edit_version or 0) > tonumber(message.version) then return 'changed' end
  if tonumber(count_version or 0) > tonumber(message.version) then return 'counted' end
end

-- Queues the edit of a message that no longer stands. It is queued once, so a worker's claim on it stays in force.
local function review_message(id)
  local message = as_table(call('HGETALL', message_record(id)))
  if message.question and not message.closing and why_stale(message) then
    call('HSET', message_record(id), 'closing', 1)
    call('ZADD', open_messages(message.channel), 'XX', int(now), id)
  end
end
