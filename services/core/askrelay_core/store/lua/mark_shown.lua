#!lua flags=allow-oom
-- uses: devices
-- A device says that it showed a question or a notice on a visible page.
-- Arguments: id, device

for _, record in ipairs({key('question', args.id), key('notice', args.id)}) do
  local created_at = call('HGET', record, 'createdAt')
  if created_at and now <= created_at + TIME_TO_SHOW then call('HSET', record, reached(args.device), 1) end
end
return {'ok'}
