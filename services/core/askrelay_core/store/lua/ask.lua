#!lua flags=allow-oom
-- uses: admission approvers audit files format holders mailboxes questions routing token_lists usage waiting
-- Stores a question, or finds the one that this request has already asked, and starts the hold.

local function refuse(refusal) return Result{outcome = 'refused', refusal = refusal} end

local function hold_and_return(id, replayed, is_new)
  local outcome, reader = 'released', given_reader()
  if not is_new then adopt_question(id, args.session or reader.mailbox) end
  if args.hold then
    outcome = check_hold_and_replies(id, args.call, args.session, args.held_until, reader)
    if outcome == 'ended' then mark_collected(id) end
  elseif status_of(id) ~= 'pending' then
    mark_collected(id)
  end
  local result = Result{outcome = outcome, question = question_row(id), replayed = replayed,
    has_mail = has_result(outcome) and has_mail(reader, id)}
  -- A kept question whose call was cancelled before it arrived has nobody waiting.
  if is_new and outcome == 'call_cancelled' then stop_waiting(id, now) end
  return result
end

if not token_is_valid(args.token, args.secret) then
  return refuse(Refusal{outcome = token_refusal(args.token, args.secret)})
end
if question_field(args.id, 'status') then return hold_and_return(args.id) end
-- The caller asks again with this number, which is a part of the body and the fingerprint.
local floor = tonumber(call('HGET', key('token', args.token), 'approvers'))
if floor and floor > tonumber(args.approvers or 1) then return Result{outcome = 'below_floor', people = floor} end

local retried_id, is_same = earlier_request()
if retried_id and question_field(retried_id, 'status') then
  if not is_same then return refuse(Refusal{outcome = 'retry_conflict', earlier_id = retried_id}) end
  replace_holder(retried_id, args.holder)
  return hold_and_return(retried_id)
end

local keyed_id = args.key and call('GET', key('key', args.key))
if keyed_id then
  local status, collected_at = status_of(keyed_id), question_field(keyed_id, 'collectedAt')
  local key_is_in_use = status == 'pending' or ((status == 'answered' or status == 'declined')
    and (not collected_at or now < collected_at + KEY_OUTLIVES_COLLECTION))
  if key_is_in_use then
    if is_late() then return refuse(Refusal{outcome = 'late'}) end
    if question_field(keyed_id, 'fingerprint') ~= args.fingerprint then
      return Result{outcome = 'key_conflict', earlier_id = keyed_id}
    end
    return hold_and_return(keyed_id, collected_at)
  end
end

local ask_digest = args.asker and redis.sha1hex(args.asker .. args.fingerprint)
if ask_digest and not args.rejoin then
  if find_broken_duplicate(ask_digest, gateway_of(args.holder)) then return Result{outcome = 'broken_duplicate'} end
elseif ask_digest then
  local rejoined = call('GET', key('retry', args.id))
  if rejoined then return hold_and_return(rejoined) end
  if is_late() then return refuse(Refusal{outcome = 'late'}) end
  -- If even this gateway's subscription is missing, Redis has only just restarted, and the other may be alive too.
  local gateway = gateway_of(args.holder)
  rejoined = is_connected(gateway) and find_broken_duplicate(ask_digest, gateway)
  if rejoined then
    replace_holder(rejoined, args.holder)
    call('SET', key('retry', args.id), rejoined, 'PX', MINUTE)
    return hold_and_return(rejoined)
  end
end

local bytes, reserved = pending_bytes(#args.body, #(args.bulk or ''))
bytes = bytes + allocated(#(args.metadata or ''))
local recipient, refusal = admit(bytes + entry_bytes(#args.gist))
if not recipient then return refuse(refusal) end
local recipients, names = {recipient.key}, {recipient.name}
if args.approvers then
  local people
  recipients, people = first_recipients(rule_for(args.token, args.approvers), recipient.key, args.to)
  names = names_of(recipients)
  if people < tonumber(args.approvers) then return Result{outcome = 'too_few', people = people, names = names} end
end
if args.session and exists(key('session', args.session, 'ended')) then return Result{outcome = 'session_ended'} end
local token_pending = key('token', args.token, 'pending')
if call('SCARD', token_pending) >= tonumber(args.max_pending) then return Result{outcome = 'too_many'} end

local timeout = math.min(args.timeout + (args.is_default_timeout and chain_time(recipient) or 0), MAX_TIMEOUT)
local id, question, expires_at = args.id, key('question', args.id), int(now + timeout)
local order, to = next_order(), cjson.encode(names)
-- The first release would end it at the first yes.
if args.approvers then require_format_2() end
local optional = {}
for name, value in pairs({usualTimeout = args.is_default_timeout and args.timeout, holder = args.holder,
  patience = args.patience, alike = ask_digest, priority = args.priority, mailbox = args.session,
  metadata = args.metadata, approvers = args.approvers}) do
  optional[#optional + 1], optional[#optional + 2] = name, value
end
call('HSET', question, 'id', id, 'status', 'pending', 'version', 1, 'body', args.body, 'token', args.token,
  'recipients', cjson.encode(recipients), 'to', to, 'createdAt', int(now), 'expiresAt', expires_at, 'order', order,
  unpack(optional))
if ask_digest then
  call('SADD', key('alike', ask_digest), id)
  -- The set must expire by itself, since an older replica that ends the question does not know of it.
  call('PEXPIRE', key('alike', ask_digest), MAX_TIMEOUT)
end
local reminds = args.remind_before and tonumber(args.remind_before) < timeout
if reminds then call('HSET', question, 'remindBefore', args.remind_before) end
if reminds or recipient.next then schedule_routing(id, now) end
if args.bulk then call('HSET', question, 'bulk', args.bulk) end
attach_files('question', id, args.files)
-- The first release would give the question back without it.
if args.metadata then require_format_2() end
if args.fixed then call('HSET', question, 'fixed', 1) end
if args.mark then
  call('HSET', question, 'mark', args.mark)
  -- The first release would let a follow-up be handed over or escalate.
  if is_follow_up(id) then require_format_2() end
  call('SET', key('session', args.session, 'marked'), 1, 'PX', int(args.timeout + MINUTE))
end
if not args.hold then
  call('HSET', question, 'idleSince', int(now))
  if args.patience then schedule_unattended_cancel(id, now) end
end
if args.key then
  call('HSET', question, 'key', args.key, 'fingerprint', args.fingerprint)
  call('SET', key('key', args.key), id)
end
if args.kept then
  call('HSET', question, 'kept', 1)
elseif args.session then
  call('HSET', question, 'session', args.session)
  call('SADD', key('session', args.session, 'asked'), id)
end
for _, each in ipairs(recipients) do call('ZADD', key('pending', each), order, id) end
call('ZADD', key('asked'), int(now), id)
call('ZADD', key('deadlines'), expires_at, id)
call('SADD', token_pending, id)
list_for_token(args.token, id, true, order)
record_admission(id, timeout)
audit('asked', BY_AGENT, 'id', id, 'to', to, 'body', args.gist)
count_new(id, args.token, bytes, reserved)
count_new_entry(args.token, #args.gist)
emit('question', id, 1)
if not args.hold or cancel_of(args.call) or has_missed_some(given_reader()) then
  return hold_and_return(id, false, true)
end
-- Nothing else can have happened to a new question.
if args.call then record_call(id, args.call, args.held_until) end
call('ZADD', key('leases'), int(now + LEASE), id)
return Result{outcome = 'held', question = question_row(id)}
