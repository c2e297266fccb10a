#!lua flags=allow-oom
-- uses: recipients
-- Stores one pairing under the digests of its two codes. Using either spends both.
-- Arguments: person, short, long, lifetime

local entry = named(args.person)
if not (entry and entry.kind == 'person') then return {'missing'} end
for digest, twin in pairs({[args.short] = args.long, [args.long] = args.short}) do
  call('HSET', key('code', digest), 'person', args.person, 'twin', twin)
  call('PEXPIRE', key('code', digest), args.lifetime)
end
return {'ok'}
