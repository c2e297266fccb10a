#!lua flags=allow-oom
-- uses: changes identities recipients
-- Takes a person's account at the provider from them. They keep all else.

if already_applied() then return Result{outcome = 'ok'} end
local entry = entry_by_name(args.name_key)
if not (entry and entry.kind == 'person') then return Result{outcome = 'missing'} end
if not entry.signOn then return Result{outcome = 'not_linked'} end
record_change('account_unlinked', entry.name, 'label', entry.signOn.label)
forget_identity(entry)
save_entry(entry)
return Result{outcome = 'ok'}
