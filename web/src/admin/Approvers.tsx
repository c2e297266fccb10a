import { Select } from "./forms";
import { team } from "./state";
import { w } from "./words";

/** The server's limit. */
const MOST = 20;

interface Props {
  count: number;
  onChange(count: number): void;
}

/** How many people must say yes to a new token's questions. Someone who is alone has no choice. */
export function Approvers({ count, onChange }: Props) {
  const most = Math.min(team.value?.people.length ?? 1, MOST);
  if (most < 2) return null;
  const options = Array.from({ length: most }, (_, place): [string, string] => [
    String(place + 1),
    w.peopleCount(place + 1),
  ]);
  return (
    <>
      <Select
        label={w.approvers}
        options={options}
        value={String(count)}
        onChange={(chosen) => onChange(Number(chosen))}
      />
      {count > 1 && (
        <p class="about" role="status">
          {w.approversMeans}
        </p>
      )}
    </>
  );
}
