#!lua flags=allow-oom
-- uses: files snapshot
-- Loads some of a backup's records beside the live data. A backup does not read the store at one instant, so the
-- indexes are rebuilt from the records, which makes the two agree.

if call('HGET', STAGE, 'run') ~= args.restore_id then return Result{outcome = 'overtaken'} end
local loaded = tonumber(call('HGET', STAGE, 'batches'))
if loaded == tonumber(args.batch) then return Result{outcome = 'ok'} end
if loaded ~= args.batch - 1 then return Result{outcome = 'lost'} end
local used, limit = memory()
if limit > 0 and used + #args.records > 0.9 * limit and not args.past_limit then return Result{outcome = 'full'} end

call('HSET', STAGE, 'at', int(now), 'batches', args.batch)

local function index_callback(id, q)
  if q.callback == 'failed' then return call('SADD', staged('callback', q.token, 'failed'), id) end
  call('ZADD', staged('callback', q.token, 'queue'), tonumber(q.callbackTries or 0) > 0 and int(now) or q.order, id)
end

local function index_question(id, q)
  local pending = q.status == 'pending'
  for _, recipient in ipairs(cjson.decode(q.recipients)) do
    call('ZADD', staged(pending and 'pending' or 'settled', recipient), q.order, id)
  end
  if pending then
    call('ZADD', staged('asked'), q.createdAt, id)
    call('ZADD', staged('deadlines'), q.expiresAt, id)
    call('ZADD', staged('routing'), 0, id)
    call('SADD', staged('token', q.token, 'pending'), id)
    call('ZADD', staged('token', q.token, 'asked'), q.order, id)
    if q.patience then call('ZADD', staged('unattended'), int(now + q.patience), id) end
    if q.session then call('SADD', staged('session', q.session, 'asked'), id) end
  else
    call('ZADD', staged('ended'), q.settledAt, id)
    call('ZADD', staged('token', q.token, 'ended'), q.order, id)
    if q.callback then index_callback(id, q) end
  end
  -- A backup holds no leases. An agent that still waits takes a new one.
  call('HSETNX', staged('question', id), 'idleSince', int(now))
  if q.key then
    local other_id = call('GET', staged('key', q.key))
    if not other_id or tonumber(call('HGET', staged('question', other_id), 'order')) < tonumber(q.order) then
      call('SET', staged('key', q.key), id)
    end
  end
end

local function index_notice(id, notice)
  for _, recipient in ipairs(cjson.decode(notice.recipients)) do
    call('ZADD', staged('notices', recipient), notice.order, id)
  end
  call('ZADD', staged('notices'), notice.createdAt, id)
  if notice.about then call('ZADD', staged('thread', notice.about, 'notices'), notice.order, id) end
end

local function index_message_to_agent(message)
  call('ZADD', staged('messages'), message.createdAt, message.id)
  call('ZADD', staged('thread', message.thread), message.order, message.id)
  if message.collectedAt then return end
  call('ZADD', staged('mailbox', message.mailbox), message.order, message.id)
  if message.kind == 'question' then call('ZADD', staged('mailbox', message.thread), message.order, message.id) end
end

local function index_names(names)
  for _, text in pairs(names) do
    local entry = cjson.decode(text)
    if entry.awayUntil then call('ZADD', staged('away'), entry.awayUntil, entry.key) end
    if entry.quiet then call('ZADD', staged('quiet'), 0, entry.key) end
    if entry.signOn then
      call('HSET', staged('identities'), entry.signOn.id, entry.key)
      if entry.signOn.state ~= 'refused' then call('ZADD', staged('rechecks'), 0, entry.signOn.id) end
    end
  end
end

-- The sweep checks the token against the other records, and then gives it its real expiry.
local function index_owned_token(id, owner)
  call('SADD', staged('owned', owner), id)
  call('ZADD', staged('expiring'), 0, id)
end

local function index_file(id, file)
  call('HINCRBY', staged('quota'), file.owner, int(counted_size(file.size)))
  if not exists(staged('file', id, 'uses')) then call('ZADD', staged('uploads'), int(now + DAY), id) end
end

local function index_attachments(name, fields)
  for id in files_of(name, fields) do
    call('SADD', staged('file', id, 'uses'), name)
    call('ZREM', staged('uploads'), id)
  end
end

local function add_fields(name, fields)
  local flat = {}
  for field, text in pairs(fields) do
    flat[#flat + 1] = field
    flat[#flat + 1] = text
    -- Lua unpacks only so many values.
    if #flat == 1000 then
      call('HSET', staged(name), unpack(flat))
      flat = {}
    end
  end
  if #flat > 0 then call('HSET', staged(name), unpack(flat)) end
end

-- If a question was packed between its two copies, the first copy is kept, and the second one's text is not.
local function is_stale_text(name)
  local id = name:match('^question:(.*):text$')
  return id and call('HEXISTS', staged('question', id), 'body') == 1
end

local highest_order = tonumber(call('HGET', STAGE, 'order'))
for _, record in ipairs(cjson.decode(args.records)) do
  local name, kind, expires_at, value, is_later_part = unpack(record)
  if name == 'audit' then
    for _, entry in ipairs(value) do call('XADD', staged('audit'), entry[1], unpack(entry[2])) end
  -- A scan can return a key twice. The first copy is kept.
  elseif (is_backed_up(name) or name == 'segments') and not is_stale_text(name)
    and (is_later_part or not exists(staged(name))) then
    if kind == 'string' then
      call('SET', staged(name), value)
    elseif kind == 'set' then
      for _, member in ipairs(value) do call('SADD', staged(name), member) end
    elseif kind == 'zset' then
      for member, score in pairs(value) do call('ZADD', staged(name), score, member) end
    else
      add_fields(name, value)
      if is_message(name) then
        local index = name:find('^question:') and index_question or index_notice
        index(value.id, value)
      end
      if name:find('^file:') then index_file(name:sub(6), value) else index_attachments(name, value) end
      if name:find('^message:') then
        index_message_to_agent(value)
        highest_order = math.max(highest_order, value.order)
      end
      if name == 'names' then index_names(value) end
      if name:find('^token:') and value.owner then index_owned_token(name:sub(7), value.owner) end
      if name:find('^callback:') then call('ZADD', staged('callbacks'), int(now), name:sub(10)) end
      -- A question asked during the backup can have a higher `order` than the counter in `meta`, so take the highest.
      -- Other hashes are left out, because there a field called `order` may be somebody's name.
      if name == 'meta' or is_message(name) then highest_order = math.max(highest_order, value.order or 0) end
    end
    if expires_at > 0 then call('PEXPIREAT', staged(name), int(expires_at)) end
  end
end
call('HSET', STAGE, 'order', int(highest_order))
return Result{outcome = 'ok'}
