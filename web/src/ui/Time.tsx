import { Timer } from "lucide";
import { now } from "../api/clock";
import { t } from "../i18n";
import { formatAgo, formatLeft, formatMoment } from "../i18n/time";
import { Icon } from "./Icon";

const URGENT_MS = 60_000;

export function Countdown({ until }: { until: string }) {
  const left = Date.parse(until) - now.value;
  return (
    <span class="countdown" role="timer" title={t.timeLeft} data-urgent={left < URGENT_MS}>
      <Icon of={Timer} />
      {formatLeft(left)}
    </span>
  );
}

export function Ago({ at }: { at: string }) {
  return (
    <time dateTime={at} title={formatMoment(at)}>
      {formatAgo(now.value - Date.parse(at))}
    </time>
  );
}
