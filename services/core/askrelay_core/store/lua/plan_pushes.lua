#!lua flags=allow-oom
-- uses: budget recipients destinations push_due
-- Queues each question or notice for every destination of its people and groups that still lacks a push for it.
-- It may plan only the first ones, since one for a large group has many destinations.

local function plan_for(owner, item, is_question)
  local destinations = destinations_of(owner)
  spend_on_read()
  local entry = #destinations > 0 and entry_by_key(owner)
  -- The policy would only drop what is queued for a person who is away. Their return plans their questions again.
  if not entry or away_until(entry) then return end
  for _, destination in ipairs(destinations) do
    spend_on_read()
    local since, is_reminder = push_due_since(key(item), owner, destination.id, entry.kind == 'group')
    -- A browser that has just subscribed has the inbox on screen. Any other new destination hears of what is pending.
    local gets_earlier_ones = is_question and destination.channel ~= WEB_PUSH
    if since and (gets_earlier_ones or destination.subscribed_at <= since) then
      enqueue(destination, item, since + (is_reminder and args.reminder_delay or args.delay))
    end
  end
end

local done = 0
for i, item in ipairs(cjson.decode(args.items)) do
  local recipients, status, created_at, priority =
    unpack(call('HMGET', key(item), 'recipients', 'status', 'createdAt', 'priority'))
  -- Only a question has a status.
  local is_recent_notice = recipients and not status and now - created_at < tonumber(args.notice_lifetime)
  if (status == 'pending' or is_recent_notice) and priority ~= 'low' then
    local planned = {}
    -- The first list has the people, and the second adds the groups themselves.
    for _, owners in ipairs({audience(recipients), cjson.decode(recipients)}) do
      for _, owner in ipairs(owners) do
        if not planned[owner] then plan_for(owner, item, status) end
        planned[owner] = true
      end
    end
  end
  done = i
  if not has_budget() then break end
end
return Result{done = done}
