#!lua flags=no-writes
-- uses: pages recipients
-- Reads the question or notice that each event is about, and the people to tell. For an event that names recipients
-- who lost a question, the people to tell are those who cannot still answer it through another recipient.
-- It stops when it has a page's bytes.

local function people_who_lost(lost, recipients)
  local people = {}
  for _, person in ipairs(audience(lost)) do
    if not may_answer(person, recipients) then people[#people + 1] = person end
  end
  return people
end

local subjects, audiences = {}, {}
for i, event in ipairs(cjson.decode(args.events)) do
  local kind, id, lost = unpack(event)
  local recipients, ended_version, idle_since, collected_at = unpack(call('HMGET',
    key(kind == 'notice' and kind or 'question', id), 'recipients', 'endedVersion', 'idleSince', 'collectedAt'))
  if not recipients then
    subjects[i] = SubjectRow{people = {}}
  elseif lost ~= '' then
    subjects[i] = SubjectRow{people = people_who_lost(lost, recipients)}
  else
    local row = kind == 'presence' and {idle_since, collected_at} or take_row(kind, id)
    audiences[recipients] = audiences[recipients] or audience(recipients)
    subjects[i] = SubjectRow{row = row, people = audiences[recipients], ended_version = ended_version}
    if page_is_full() then break end
  end
end
return Result{subjects = subjects}
