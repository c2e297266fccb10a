import "./request.css";
import "./deciding.css";
import { EyeOff, ShieldQuestionMark } from "lucide";
import { useMemo } from "preact/hooks";
import { holdsRounded } from "../api/json";
import type { Permission, Question, ToolInput } from "../api/types";
import { Card, type CardProps } from "../cards/Card";
import { Context } from "../cards/Context";
import { Missing } from "../cards/Missing";
import { Diff } from "../diff/Diff";
import { kindOf } from "../kinds";
import { draftOf } from "../state/drafts";
import { outgoingTo } from "../state/outbox";
import { isolated } from "../team/names";
import { Callout } from "../ui/Callout";
import { Icon } from "../ui/Icon";
import { MoreBelow } from "../ui/MoreBelow";
import { Deciding } from "./Deciding";
import { Editor } from "./Editor";
import { differences } from "./editing";
import { Fields } from "./Fields";
import { layoutOf } from "./layouts";
import { Rules } from "./Rules";
import { decisionOf } from "./summary";
import { holdsInvisible, Visible } from "./Visible";
import { w } from "./words";

interface EditsProps {
  asked: ToolInput;
  allowed: ToolInput;
  title: string;
  /** The heading of what follows. */
  next?: string;
}

function Edits({ asked, allowed, title, next }: EditsProps) {
  const changes = useMemo(() => differences(asked, allowed), [asked, allowed]);
  if (changes.length === 0) return null;
  return (
    <>
      <section aria-label={title}>
        <h4 class="eyebrow">{title}</h4>
        {changes.map(({ id, label, before, after }) => (
          <Diff key={id} title={<Visible text={label} name />} before={before} after={after} />
        ))}
      </section>
      {next && <h4 class="eyebrow">{next}</h4>}
    </>
  );
}

/** What was decided beyond a plain allow or deny, here or in a reply that has yet to go out. */
function Decided({ question, input }: { question: Question; input: ToolInput }) {
  const unsent = question.status === "pending" && outgoingTo(question.id)?.answer;
  const decision = decisionOf(unsent ? { ...question, answer: unsent } : question);
  return (
    <>
      {decision?.forSession && (
        <section aria-label={w.granted}>
          <h4 class="eyebrow">{w.granted}</h4>
          <Rules rules={question.sessionRules ?? []} />
        </section>
      )}
      {decision?.updatedInput && (
        <Edits
          asked={input}
          allowed={decision.updatedInput}
          title={w.edits}
          next={question.edit ? w.beforeThat : w.original}
        />
      )}
    </>
  );
}

/** The tool and the whole of its input. */
export function Request({ question, failing, open }: CardProps & { open?: boolean }) {
  const { id, sessionRules, edit } = question;
  const { toolName, input: asked } = question.permission as Permission;
  // An edit is shown only once there is the agent's own input to compare it with.
  const input = asked && (edit?.input ?? asked);
  const changes = asked && edit && (
    <Edits asked={asked} allowed={edit.input} title={w.whatChanged} />
  );
  const editing = open && draftOf(id).edits;
  const shown = useMemo(
    () =>
      input && {
        ...layoutOf(toolName, input),
        invisible: holdsInvisible([toolName, input, sessionRules]),
        rounded: holdsRounded(input),
      },
    [toolName, input, sessionRules],
  );

  return (
    <div class="request">
      <header>
        <span class="tile">
          <Icon of={shown?.icon ?? ShieldQuestionMark} />
        </span>
        <div>
          <h3>{shown?.title ?? kindOf(question).label}</h3>
          <code class="tool">
            <Visible text={toolName} name />
          </code>
          {edit && <span class="chip unsent">{w.editedBy(isolated(edit.person))}</span>}
        </div>
      </header>
      {shown?.invisible && !editing && (
        <p class="warning">
          <Icon of={EyeOff} />
          {w.invisible}
        </p>
      )}
      {shown?.rounded && <Callout title={w.roundedTitle}>{w.roundedBody}</Callout>}
      {!input || !shown ? (
        <Missing question={question} failing={failing} />
      ) : editing ? (
        <>
          <Editor id={id} input={input} />
          {changes}
        </>
      ) : (
        <>
          {!open && <Decided question={question} input={input} />}
          {shown.main}
          <Fields of={shown.rest} />
          {Object.keys(input).length === 0 && <p class="explain">{w.noInput}</p>}
          {changes}
          <Context question={question} failing={failing} incomplete={question.truncated} />
        </>
      )}
      {open && input && <MoreBelow text={w.moreBelow} />}
    </div>
  );
}

export const ApprovalCard = (props: CardProps) => (
  <Card {...props} Body={Request} Dock={Deciding} />
);
