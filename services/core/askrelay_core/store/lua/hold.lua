#!lua flags=allow-oom
-- uses: questions waiting
-- Starts a hold on a question that was asked before.
-- Arguments: id, token, session?, look?; see also record_call

if not belongs(args.id, args.token) then return {'missing'} end
record_call(args.id)
return {args.look and look(args.id, args.call, args.session) or 'held', row(args.id)}
