#!lua flags=no-writes
-- uses: recipients questions
-- Arguments: id, person, whole?

local recipients = field(args.id, 'recipients')
if not (recipients and may_answer(args.person, recipients)) then return {'missing'} end
return {'ok', row(args.id), args.whole and field(args.id, 'bulk') or false}
