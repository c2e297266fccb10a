import { Share, Smartphone, SquarePlus } from "lucide";
import { t } from "../i18n";
import { Icon } from "./Icon";

export function HomeScreenSteps({ last }: { last: string }) {
  const steps = [
    [Share, t.stepShare],
    [SquarePlus, t.stepAdd],
    [Smartphone, last],
  ] as const;
  return (
    <ol class="steps">
      {steps.map(([icon, text]) => (
        <li key={text}>
          <span class="tile">
            <Icon of={icon} />
          </span>
          {text}
        </li>
      ))}
    </ol>
  );
}
