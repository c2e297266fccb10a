#!lua flags=allow-oom
-- uses: budget mailboxes questions waiting
-- Ends holds whose questions are still pending. Returns each deadline, which a person may have extended during the
-- hold. It may end only the first ones.

local function end_hold(waiter)
  local id = waiter.id
  if not is_own_question(id, waiter.token) then return ReleaseReply{} end
  release_hold(id, waiter.call)
  return ReleaseReply{expires_at = question_field(id, 'expiresAt'), has_mail = has_mail(waiter, id)}
end

local replies = {}
for i, waiter in ipairs(cjson.decode(args.waiters)) do
  replies[i] = end_hold(waiter)
  if not has_budget() then break end
end
return Result{replies = replies}
