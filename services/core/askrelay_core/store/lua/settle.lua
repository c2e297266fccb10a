#!lua flags=allow-oom
-- uses: audit files questions recipients
-- Ends a question with a person's answer or decline. A yes that others must join is left to count_yes.lua.

local id, person = args.id, entry_by_key(args.person)
local recipients, approvers, winner, bulk =
  unpack(call('HMGET', key('question', id), 'recipients', 'approvers', 'attempt', 'bulk'))
if not (person and recipients and may_answer(args.person, recipients)) then return Result{outcome = 'missing'} end
if approvers and not args.is_no then return Result{outcome = 'must_count', question = question_row(id), bulk = bulk} end

local attempt = args.person .. ':' .. args.answer_id
if status_of(id) == 'pending' then
  local actor = given_actor()
  -- A browser may have been signed out while its request was arriving.
  if actor.kind == 'device' and not exists(key('device', actor.id)) then return Result{outcome = 'signed_out'} end
  -- An approval and a hook's form go back in their host's own format, which has no place for files.
  if args.files and question_field(id, 'fixed') then return Result{outcome = 'takes_no_files'} end
  if not files_exist(args.files) then return Result{outcome = 'file_gone'} end
  attach_files('question', id, args.files)
  end_question(id, args.status, actor, 'reply', args.reply)
  call('HSET', key('question', id), 'answeredBy', person.name, 'attempt', attempt)
  winner = attempt
end
-- A packed question has only the digest of a long attempt.
local has_won = winner == attempt or winner == redis.sha1hex(attempt)
return Result{outcome = has_won and 'ok' or 'already_ended', question = question_row(id), bulk = bulk}
