#!lua flags=allow-oom
-- uses: audit identities invitations recipients
-- Stores one pairing under the digests of its short and its long code. Using either code spends both.
-- The long code's digest is the pairing's id. With no short code it is a lasting invitation, and replaces the person's last.

local entry
if args.person then entry = entry_by_name(args.person) else entry = default_person() end
if not (entry and entry.kind == 'person') then return Result{outcome = 'missing'} end
local refusal = code_refusal(args.sign_on, args.made_on, entry)
if refusal then return Result{outcome = refusal, person_name = entry.name} end
if not (args.short or exists(key('code', args.long))) then
  drop_invitation(entry.key)
  call('SET', key('code', entry.key, 'invitation'), args.long, 'PX', args.lifetime)
  audit('invitation_made', given_actor(), 'name', entry.name, 'until', int(now + args.lifetime))
end
local twin = args.short or args.long
for digest, other in pairs({[twin] = args.long, [args.long] = twin}) do
  call('HSET', key('code', digest), 'person', entry.key, 'twin', other)
  if args.made_on then
    call('HSET', key('code', digest), 'id', args.long, 'madeOn', args.made_on, 'invitedBy', args.invited_by)
  end
  call('PEXPIRE', key('code', digest), args.lifetime)
end
return Result{outcome = 'ok', person_name = entry.name}
