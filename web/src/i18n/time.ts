import { locale, t } from ".";

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86_400;

const relative = new Intl.RelativeTimeFormat(locale, { style: "short" });
const absolute = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const weekly = new Intl.DateTimeFormat(locale, {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});

/** `4:05`, `3h 20m`, `23h` or `6d 4h`: a small unit shows only once it matters. */
export function formatLeft(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const count = (unit: number, within = Infinity) => Math.floor((seconds % within) / unit);
  if (seconds >= 2 * DAY) return `${count(DAY)}d ${count(HOUR, DAY)}h`;
  if (seconds >= 10 * HOUR) return `${count(HOUR)}h`;
  if (seconds >= HOUR) return `${count(HOUR)}h ${count(MINUTE, HOUR)}m`;
  return `${count(MINUTE)}:${String(seconds % MINUTE).padStart(2, "0")}`;
}

export function formatAgo(ms: number): string {
  const seconds = ms / 1000;
  if (seconds < MINUTE) return t.justNow;
  if (seconds < HOUR) return relative.format(-Math.floor(seconds / MINUTE), "minute");
  if (seconds < DAY) return relative.format(-Math.floor(seconds / HOUR), "hour");
  return relative.format(-Math.floor(seconds / DAY), "day");
}

export const formatDeadline = (ms: number) => weekly.format(ms);

export const formatMoment = (timestamp: string) => absolute.format(Date.parse(timestamp));
