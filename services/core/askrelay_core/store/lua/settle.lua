#!lua flags=allow-oom
-- uses: recipients questions
-- A person answers or declines.
-- Arguments: id, person, device, status, reply (JSON, opaque), answer_id

local id, recipients = args.id, field(args.id, 'recipients')
if not (recipients and may_answer(args.person, recipients)) then return {'missing'} end

local attempt = args.person .. ':' .. args.answer_id
if status_of(id) == 'pending' then
  finish(id, args.status, 'reply', args.reply, 'attempt', attempt,
    'answeredBy', named(args.person).name, 'device', args.device)
end
return {field(id, 'attempt') == attempt and 'won' or 'lost', row(id), field(id, 'bulk')}
