function hue(text: string): number {
  let hash = 0;
  for (const character of text) hash = (hash * 31 + (character.codePointAt(0) ?? 0)) % 9973;
  return (hash * 47) % 360;
}

export function Avatar({ name }: { name: string }) {
  return (
    <span class="avatar" style={{ "--hue": String(hue(name)) }} aria-hidden="true">
      {/[\p{L}\p{N}]/u.exec(name)?.[0] ?? "?"}
    </span>
  );
}

export function AgentName({ name, tag }: { name: string; tag?: string }) {
  return (
    <span class="agent">
      <bdi title={name}>{name}</bdi> {tag && <span class="agent-tag">{tag}</span>}
    </span>
  );
}
