-- uses: budget callback_queue files objects threads token_lists usage
-- Erasing an ended question or a notice, for retention and for a purge.

local LISTS_OF = {question = {'settled', 'ended'}, notice = {'notices', 'notices'}}

-- Deletes the copies of a question that hand_over.lua keeps for a retry.
local function forget_hand_overs(id)
  for attempt in (call('HGET', key('question', id), 'handOvers') or ''):gmatch('%x+') do
    call('DEL', key('retry', attempt))
  end
end

-- Erases a record with all that refers to it. `kind` is 'question' or 'notice'. The record may be gone already.
local function erase(kind, id)
  local record, list, index = key(kind, id), unpack(LISTS_OF[kind])
  local recipients, agent_key, object, token = unpack(call('HMGET', record, 'recipients', 'key', 'object', 'token'))
  for _, recipient in ipairs(cjson.decode(recipients or '[]')) do call('ZREM', key(list, recipient), id) end
  call('ZREM', key(index), id)
  erase_thread(kind, id)
  if kind == 'question' then
    if agent_key and call('GET', key('key', agent_key)) == id then call('DEL', key('key', agent_key)) end
    token = token or ledger_entry(id)
    if token then unlist_for_token(token, id) end
    call('ZREM', key('leases'), id)
    call('DEL', key('question', id, 'text'))
    forget_hand_overs(id)
    drop_callback_of(id)
  end
  call('ZREM', key('packing'), kind .. ':' .. id)
  spend(uncount(id))
  if object then discard_object(object) end
  release_files(kind, id)
  call('DEL', record)
end
