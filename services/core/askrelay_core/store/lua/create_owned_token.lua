#!lua flags=allow-oom
-- uses: audit changes owned_tokens tokens
-- Creates a person's own token, with its secret.

if already_applied() then return Result{outcome = 'ok', name = call('GET', key('retry', args.change_id))} end
-- The person may have been signed out since the request was checked, and must not leave a token behind.
local actor = given_actor()
if actor.kind == 'device' and not exists(key('device', actor.id)) then return Result{outcome = 'no_person'} end
local outcome, name = new_owned_token(args.id, args.person, args.label, args.label_key, args.expires_at, actor)
if outcome == 'ok' then
  add_secret(args.id, args.digest)
  call('SET', key('retry', args.change_id), name, 'PX', MINUTE)
end
return Result{outcome = outcome, name = name}
