#!lua flags=allow-oom
-- uses: approvers audit questions recipients usage
-- Counts a person's yes to a question that needs several, and ends the question if it is the last of them.

local id, person, recipients = args.id, entry_by_key(args.person), question_field(args.id, 'recipients')
if not (person and recipients and may_answer(args.person, recipients)) then return Result{outcome = 'missing'} end

local function with_question(outcome)
  return Result{outcome = outcome, question = question_row(id), bulk = question_field(id, 'bulk')}
end

local question, actor, status = key('question', id), given_actor(), status_of(id)
local attempt = 'yes:' .. redis.sha1hex(args.person .. ':' .. args.answer_id)
if question_field(id, attempt) then return with_question('ok') end
if status ~= 'pending' then return with_question('already_ended') end
if actor.kind == 'device' and not exists(key('device', actor.id)) then return Result{outcome = 'signed_out'} end
local token, needed, edit_version = unpack(call('HMGET', question, 'token', 'approvers', 'editVersion'))
if args.saw_other_edit or tonumber(edit_version or 0) > tonumber(args.seen_version or 0) then
  return with_question('edited')
end

local function record(event, reply)
  audit(event, actor, 'id', id, 'body', args.gist, 'reply', reply)
  count_new_entry(token, #args.gist + #reply)
end

call('HSET', question, attempt, 1)
local approvals = args.edit and {} or drop_lapsed_approvals(id)
if args.edit then
  local version = question_field(id, 'version') + 1
  local edit = string.format('{"person":%s,"at":%s,"version":%s,"input":', cjson.encode(person.name), int(now), version)
  call('HSET', question, 'edit', edit .. args.edit .. '}', 'editVersion', version, 'editedAt', int(now))
  record('edited', '{"answer":{"behavior":"allow","updatedInput":' .. args.edit .. '}}')
end

local place = #approvals + 1
for i, approval in ipairs(approvals) do
  if approval.key == person.key then place = i end
end
-- A person counts once. Their second yes can only bring a new note.
if approvals[place] and (not args.note or args.note == approvals[place].note) then return with_question('ok') end
approvals[place] = {key = person.key, person = person.name, at = now, note = args.note}
record('approved', args.said)

if #approvals < tonumber(needed) then
  save_approvals(id, approvals)
else
  call('HSET', question, 'approvals', cjson.encode(approvals))
  end_question(id, 'answered', actor, 'reply', args.reply)
  call('HSET', question, 'answeredBy', person.name)
end
return with_question('ok')
