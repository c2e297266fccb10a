-- uses: recipients
-- Who may write to an agent, and read what was written. `kind` is 'question', 'notice' or 'agent'.

-- Says whether a person sees a token's agents, and whether they may write to them first. A message that nothing
-- prompted can steer a program that has a shell, so only the token's owner and its default recipient may send one.
local function access_to_agents(token, person)
  local allowed, owner = unpack(call('HMGET', key('token', token), 'to', 'owner'))
  if owner == person then return true, true end
  if not (allowed and (allowed == '[]' or may_answer(person, allowed))) then return false, false end
  local usual = default_recipient(token, cjson.decode(allowed))
  return true, usual and counts_as(person, usual.key) or false
end

-- Returns those two as a JSON list of recipients.
local function first_writers(token)
  local allowed, owner = unpack(call('HMGET', key('token', token), 'to', 'owner'))
  local usual, writers = default_recipient(token, cjson.decode(allowed)), {owner or nil}
  if usual and usual.key ~= owner then writers[#writers + 1] = usual.key end
  return json_array(writers)
end

-- Returns 'ok', 'missing' or 'forbidden'.
local function access_to(kind, id, person)
  -- With a colon, the id would name another key.
  if id:find(':', 1, true) or not entry_by_key(person) then return 'missing' end
  if kind ~= 'agent' then
    local recipients = call('HGET', key(kind, id), 'recipients')
    return recipients and may_answer(person, recipients) and 'ok' or 'missing'
  end
  local token = call('HGET', key('agent', id), 'token')
  if not token then return 'missing' end
  local may_see, may_write = access_to_agents(token, person)
  return may_write and 'ok' or may_see and 'forbidden' or 'missing'
end

local function mailbox_of_name(token, name_digest) return token .. '-' .. name_digest end

-- Returns the mailbox of an agent in the list of agents.
local function mailbox_of_agent(id) return call('HGET', key('agent', id), 'mailbox') or id end
