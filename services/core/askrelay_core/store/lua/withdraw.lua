#!lua flags=allow-oom
-- uses: questions waiting
-- The agent has gone without the question's id.
-- Arguments: id, token, reason

if belongs(args.id, args) then withdraw(args.id, args.reason) end
return {'ok'}
