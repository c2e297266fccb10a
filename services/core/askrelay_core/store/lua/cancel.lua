#!lua flags=allow-oom
-- uses: questions waiting
-- An agent cancels its question, and receives the ending, whichever came first.
-- Arguments: id, token, reason

if not belongs(args.id, args.token) then return {'missing'} end
cancel(args.id, args.reason)
collect(args.id)
return {'ok', row(args.id)}
