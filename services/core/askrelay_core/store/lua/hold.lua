#!lua flags=allow-oom
-- uses: questions waiting
-- Starts a hold on a question that was asked before.
-- Arguments: id, token, secret?; see also look

if not belongs(args.id, args) then return {'missing'} end
return {look(args.id, args), row(args.id)}
