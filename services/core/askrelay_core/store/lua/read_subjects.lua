#!lua flags=no-writes
-- uses: recipients
-- For each event, {row, people} of its question or notice, or false if that is gone.
-- Arguments: events (JSON: an array of [kind, id])

local subjects = {}
for i, event in ipairs(cjson.decode(args.events)) do
  local is_notice = event[1] == 'notice'
  local record = key(is_notice and 'notice' or 'question', event[2])
  local recipients = call('HGET', record, 'recipients')
  subjects[i] = recipients
    and {call('HMGET', record, unpack(is_notice and NOTICE_FIELDS or QUESTION_FIELDS)), audience(recipients)}
end
return {'ok', subjects}
