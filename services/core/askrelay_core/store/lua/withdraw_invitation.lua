#!lua flags=allow-oom
-- uses: changes invitations recipients
-- Ends a person's lasting invitation.

if already_applied() then return Result{outcome = 'ok'} end
local entry
if args.person then entry = entry_by_name(args.person) else entry = default_person() end
if not (entry and entry.kind == 'person') then return Result{outcome = 'missing'} end
if not drop_invitation(entry.key) then return Result{outcome = 'none'} end
record_change('invitation_withdrawn', entry.name)
return Result{outcome = 'ok'}
