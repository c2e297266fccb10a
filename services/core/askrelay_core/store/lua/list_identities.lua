#!lua flags=no-writes
-- uses: names recipients
-- Lists the account of one person, or of everyone who has one.

local rows = {}
for _, entry in ipairs(args.person and {entry_by_key(args.person)} or all_entries()) do
  if entry.signOn then
    local record = key('identity', entry.signOn.id)
    rows[#rows + 1] = Account{person = entry.name, label = entry.signOn.label, state = entry.signOn.state,
      can_recheck = call('HEXISTS', record, 'grant') == 1, fault = call('HGET', record, 'fault')}
  end
end
return Result{accounts = rows}
