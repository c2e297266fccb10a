#!lua flags=allow-oom
-- uses: approvers audit devices names questions recipients routing
-- Lets a recipient or an admin give a question to somebody else, whose escalation chain then starts.

-- The copy that is kept for a retry has only the fields that the first release knows, since either may read it.
local COPIED_FIELDS = 15

local function with_question(outcome, row)
  for i = #row + 1, #QUESTION_FIELDS do row[i] = false end
  return Result{outcome = outcome, question = row, bulk = question_field(args.id, 'bulk')}
end

local id, person, recipients = args.id, entry_by_key(args.person), question_field(args.id, 'recipients')
if not (person and recipients) then return Result{outcome = 'missing'} end
local may_read = person.admin or may_answer(args.person, recipients)
local attempt = key('retry', args.attempt)
-- A retry returns the question as it was at the hand-over, since the caller may no longer read it.
local at_hand_over = call('GET', attempt)
if at_hand_over then return with_question('ok', may_read and question_row(id) or cjson.decode(at_hand_over)) end
if not may_read then return Result{outcome = 'missing'} end
if status_of(id) ~= 'pending' then return with_question('already_ended', question_row(id)) end
if is_follow_up(id) then return Result{outcome = 'follow_up'} end
local to = entry_by_name(args.to)
if not (to and has_people(to)) then return Result{outcome = 'bad_recipient', valid = valid_names({})} end
local rule = rule_of(id)
if rule then
  if not is_allowed(rule, to.key) then return Result{outcome = 'not_listed', valid = valid_names(rule.allowed)} end
  local people = count_within_reach(rule, {to.key})
  if people < rule.needed then return Result{outcome = 'too_few', people = people, approvers = rule.needed} end
end

local question, actor = key('question', id), given_actor()
call('HSET', question, 'step', to.key, 'stepAt', int(now))
-- The device that hands a question over has it on screen, and needs no push even if its person keeps the question.
if actor.kind == 'device' then call('HSET', question, reached(actor.id), int(now)) end
if to.next then
  schedule_routing(id, now)
  -- A default timeout is lengthened, so that the new chain has time to reach its last step.
  local default_timeout, created_at, expires_at =
    unpack(call('HMGET', question, 'usualTimeout', 'createdAt', 'expiresAt'))
  local needed = default_timeout and math.min(now + chain_time(to) + default_timeout, created_at + MAX_TIMEOUT)
  if needed and needed > tonumber(expires_at) then
    call('HSET', question, 'expiresAt', int(needed))
    call('ZADD', key('deadlines'), int(needed), id)
  end
end
extend_route(id, 'handover', {to.key}, person.name, args.note)
audit_move('handed_over', actor, id, {to.key}, unpack(args.note and {'note', args.note} or {}))
set_recipients(id, {to.key}, {to.key})
if rule then drop_lapsed_approvals(id) end
local handed = question_row(id)
call('SET', attempt, cjson.encode({unpack(handed, 1, COPIED_FIELDS)}), 'PX', DAY)
call('HSET', question, 'handOvers', (question_field(id, 'handOvers') or '') .. args.attempt .. ' ')
return with_question('ok', handed)
