#!lua flags=allow-oom
-- uses: waiting
-- Records that their agents have received these questions' endings.

for _, id in ipairs(cjson.decode(args.ids)) do
  -- It may have been erased, or be pending again after a restore.
  if (question_field(id, 'status') or 'pending') ~= 'pending' then mark_collected(id) end
end
